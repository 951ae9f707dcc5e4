/* Puts report timestamps, which wrap every few minutes, on the CPU clock. */
#pragma once

#include "platform/gpu.h"

/*
 * Within an unbroken run of reports, time advances by their own differences, so no wrap can
 * mislead it. Correlations place the start of each run and then correct the drift of the crystals.
 */
struct report_clock {
    uint64_t hz;
    uint64_t ratio; /* report ticks to one engine tick */
    bool ratio_is_guessed;

    bool correlated;
    int64_t correlation_ns;
    uint64_t correlation_engine_ticks;
    int64_t shift_ns; /* added to correlations, when reports came before the first of them */

    bool running;
    int64_t anchor_ns;
    uint32_t anchor_timestamp;
    uint64_t ticks; /* from the anchor to the latest report */
    int64_t now_ns; /* the time of the latest report */
};

struct report_clock report_clock_for(const struct gpu *gpu);

void report_clock_correlate(struct report_clock *clock, int64_t cpu_ns, uint64_t engine_ticks);

/* Starts a run at a report, at the first one and after a hole. Never before `earliest_ns`. */
void report_clock_restart(struct report_clock *clock, uint32_t timestamp, int64_t earliest_ns);

/* Moves on to a later report of the run. */
void report_clock_advance(struct report_clock *clock, uint64_t ticks);

/* The fewest ticks after the latest report that reach `ns`. */
uint64_t report_clock_ticks_until(const struct report_clock *clock, int64_t ns);
