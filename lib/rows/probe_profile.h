/* What in-kernel timestamps tell of one kernel, as a row shows it. It holds no pointers. */
#pragma once

#include "base/value.h"
#include "wire/probe.h"

enum { PROBE_BINS_MAX = 12, PROBE_NOTES_MAX = 8 };

struct probe_spread {
    uint64_t count, sum, min, median, max;
};

struct probe_bin {
    uint64_t first, last, groups;
};

struct probe_step {
    struct probe_ends ends;
    struct probe_spread ticks;
};

/* A place in the grid whose work-group was a straggler. */
struct probe_offender {
    uint64_t launches;
    /* Whatever else disturbs a work-group only adds time, so this is the launch to go by. */
    struct probe_straggler mildest;
};

static inline double probe_slowdown(const struct probe_straggler *straggler)
{
    return (double)straggler->ticks / (double)straggler->median_ticks;
}

/* With no launches it has only notes. */
struct probe_profile {
    uint64_t launches; /* those that were probed */
    uint64_t groups;   /* in these; `durations` may count fewer */
    uint64_t stragglers;
    char clock[PROBE_CLOCK_SIZE], unit_kind[PROBE_NAME_SIZE];
    struct probe_spread durations;
    struct value imbalance; /* the ticks of the busiest unit over the mean of the units */

    size_t bin_count, offender_count, unit_count, step_count, note_count;
    struct probe_bin bins[PROBE_BINS_MAX];
    struct probe_offender offenders[PROBE_STRAGGLERS_MAX]; /* the most frequent first */
    struct probe_unit units[PROBE_UNITS_MAX];
    struct probe_step steps[PROBE_SEGMENTS_MAX];
    char notes[PROBE_NOTES_MAX][PROBE_NOTE_SIZE];
};
