/* What a perf event's descriptor reads, and the count between two such readings. */
#pragma once

#include "wire/span.h"

/* In the kernel's order. Zeroed, it stands for a reading that could not be made. */
struct event_reading {
    uint64_t count, enabled_ns, running_ns;
    bool is_valid;
};

/*
 * `due_ns` is how long the event should have counted. With more events than the CPU has counters,
 * each gets only turns: the count is then scaled up, and the part that was missed is told.
 */
static inline void event_difference(struct span_counter *counter, const struct event_reading *from,
                                    const struct event_reading *to, uint64_t due_ns)
{
    uint64_t count = to->count - from->count, running_ns = to->running_ns - from->running_ns;
    counter->value = from->is_valid && to->is_valid ? value_integer(count) : value_unknown();
    counter->missed = 0;
    if (!value_known(counter->value) || running_ns >= due_ns)
        return;
    double share = (double)running_ns / (double)due_ns;
    counter->value = value_rounded((double)count / share);
    counter->missed = (uint32_t)ceil((1 - share) * COVERAGE_FULL);
}
