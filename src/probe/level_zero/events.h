/* What the tracer may do with the program's events, and which command each one stands for. */
#pragma once

#include "probe/common/handles.h"
#include "probe/level_zero/call.h"

struct event_traits {
    bool has_stamps;   /* that the host can read */
    bool is_relayable; /* the program wants only its signal, so a later command may give that */
    bool is_counter;   /* it stands for the latest command that it was given to, with no reset */
};

struct event {
    struct handle_entry entry;
    struct event_traits traits;
    ze_context_handle_t context;
    ze_event_pool_handle_t pool;
    uint64_t id; /* of the latest command that signals it */

    /* These are runs.c's. */
    struct flight *reader; /* the command whose times are to be read from it */
    bool is_promised;      /* a signal is on its way */
    bool is_contended;     /* several may be, until the host resets it */
    bool has_stale;
    ze_kernel_timestamp_data_t stale; /* what it showed before that signal was given */
};

call_handler on_pool_create, on_pool_destroy, on_pool_flags, on_event_create,
    on_counter_event_create, on_event_destroy, on_event_reset, on_event_signal;

/* From now on pools are made as the program asks. */
void events_leave_pools_alone(void);

/* These two with the books unlocked. An unknown event has the id 0. */
void events_identify(const ze_event_handle_t *handles, size_t count, uint64_t *ids);
void events_assign(ze_event_handle_t handle, uint64_t id);

/* And these with the books locked. */
struct event *event_find(ze_event_handle_t handle);
void events_forget_context(ze_context_handle_t context);
