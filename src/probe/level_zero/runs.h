/*
 * Work that has been given to a device, until its times are sent. A run is what one call gave:
 * one command of an immediate list, or all those of some regular lists. All with the books locked.
 */
#pragma once

#include <sys/queue.h>

#include "probe/level_zero/events.h"
#include "probe/level_zero/stock.h"

/* A queue or an immediate list. */
struct lane {
    uint32_t number;
    bool is_in_order;
    struct device *device;
    struct stock *stock;
    int64_t drained_ns;  /* whatever it was given before this time has ended */
    int64_t last_end_ns; /* of the commands that were timed */
    TAILQ_HEAD(, run) runs;
    LIST_ENTRY(lane) busy_link;
};

/* One thing that was appended to a list. */
struct step {
    struct command command; /* of the kind SPAN_CALL where there is nothing to time */
    enum stamp_source { STAMPS_NONE, STAMPS_LENT, STAMPS_BORROWED } source;
    ze_event_handle_t lent;
    ze_event_handle_t signalled, reset; /* the program's */
};

void lane_init(struct lane *lane, struct device *device, struct stock *stock, bool is_in_order);

/* Whatever it was given before that time has ended, so what has no times now never will. */
void lane_drain(struct lane *lane, int64_t drained_ns);

/* Before the call, with room for that many steps. NULL when memory runs out. */
struct run *run_begin(struct lane *lane, const struct call *call, size_t step_count);

/*
 * `open_count` is that of a regular list, and counts its commands that are awaited. Without it the
 * run is an immediate one, and gives its lent event back to the stock itself.
 */
void run_add(struct run *run, const struct step *step, size_t *open_count);

/* After the call: sets the id, the queue and the untimed commands of its span. */
void run_describe(struct run *run, struct span *span);

/* Once that has been sent. The run may be gone afterwards. */
void run_release(struct run *run);

/* The call failed. */
void run_cancel(struct run *run);

/* Sends what has ended, and looks no further in a lane than to that many runs which have not. */
void runs_collect(size_t looks);

/* Sends its command's times, if that has ended. */
void runs_collect_event(struct event *event);

/* Something that is no step of a run is about to signal it, which puts other stamps there. */
void runs_expect_signal(ze_event_handle_t handle);

/* The event is about to be reset or destroyed: its command's times are read now or never. */
void runs_release_event(struct event *event);

/* The same for the commands that `open_count` counts. Says whether all of them had ended. */
bool runs_release_list(const size_t *open_count);
