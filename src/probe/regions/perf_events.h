/* The calling thread's perf events: on any core, or on each core apart. */
#pragma once

#include "probe/regions/event_reading.h"
#include "wire/cpu_events.h"

/* After a core's events comes its clock, whose running time tells how long the thread was there. */
enum { CORE_CLOCK = CPU_EVENT_COUNT, EVENTS_PER_CORE };

enum { CORE_KINDS_MAX = 4 };

/* One for each kind of core that counts it; none when it is not chosen, or not to be had. */
struct event_fds {
    size_t count;
    int items[CORE_KINDS_MAX];
};

struct perf_events {
    size_t cores; /* 1 unless they are counted apart */
    bool by_core;
    struct event_fds (*fds)[EVENTS_PER_CORE];
    int witness_fd; /* one of them, and its id, to tell that they are still ours */
    uint64_t witness_id;
};

/* Warns of what cannot be counted. False when memory runs out. */
bool perf_events_open(struct perf_events *events, const bool chosen[CPU_EVENT_COUNT], size_t cores,
                      bool by_core);

/* The clocks are read nearest to the region, so that no event seems to have missed a part of it. */
void perf_events_read(struct perf_events *events, struct event_reading (*readings)[EVENTS_PER_CORE],
                      bool is_end);

void perf_events_close(struct perf_events *events);
