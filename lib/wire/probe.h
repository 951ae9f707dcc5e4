/*
 * The events of in-kernel timestamps; see docs/span-format.md. The tracer sums up each launch
 * itself, so an event's size does not follow the number of work-groups.
 */
#pragma once

#include <fnmatch.h>
#include <locale.h>
#include <stdbool.h>

#include "wire/distribution.h"

/* The globs of --probe, parted by commas. They are also the body of SPAN_EVENT_PROBE_REQUEST. */
#define PROBE_VARIABLE "GPUPROF_PROBE"

static inline bool probe_glob_matches(const char *glob, const char *kernel)
{
    /* The profiled program may have a locale, such as Turkish, with a letter case of its own. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), previous = uselocale(plain);
    bool matches = fnmatch(glob, kernel, FNM_CASEFOLD) == 0;
    uselocale(previous);
    freelocale(plain);
    return matches;
}

enum {
    PROBE_POINTS_MAX = 20,
    PROBE_SEGMENTS_MAX = 64,
    PROBE_UNITS_MAX = 1024,
    PROBE_STRAGGLERS_MAX = 8,
    PROBE_STRAGGLER_FACTOR = 2, /* times the median of its launch */
    PROBE_DIMENSIONS = 3,

    PROBE_REQUEST_SIZE = 4096,
    PROBE_KERNEL_SIZE = 4097,
    PROBE_NAME_SIZE = 48,
    PROBE_CLOCK_SIZE = 160,
    PROBE_NOTE_SIZE = 320,
};

/* Two points that a work-group reached one after the other. */
struct probe_ends {
    char from[PROBE_NAME_SIZE], to[PROBE_NAME_SIZE];
};

struct probe_segment {
    struct probe_ends ends;
    struct distribution ticks;
};

/* A core, an SM or a subslice. */
struct probe_unit {
    uint64_t id, groups, ticks;
};

struct probe_straggler {
    uint64_t group[PROBE_DIMENSIONS];
    uint64_t unit, ticks;
    uint64_t median_ticks;     /* of its launch */
    struct probe_ends lost_in; /* both "" when the kernel has no points */
};

/* What can be added up over launches. */
struct probe_sums {
    uint64_t groups;               /* launched */
    struct distribution durations; /* of those that were timed */
    uint64_t stragglers;
    size_t unit_count, segment_count;
    struct probe_unit units[PROBE_UNITS_MAX]; /* by id */
    struct probe_segment segments[PROBE_SEGMENTS_MAX];
    bool overflowed; /* there were more units or segments than fit */
};

/* Each adds the item where it is new. NULL when there is no room for it. */
struct probe_unit *probe_sums_unit(struct probe_sums *sums, uint64_t id);
struct probe_segment *probe_sums_segment(struct probe_sums *sums, const struct probe_ends *ends);

/* SPAN_EVENT_PROBE_LAUNCH. Too large for the stack. */
struct probe_launch {
    char kernel[PROBE_KERNEL_SIZE];
    char clock[PROBE_CLOCK_SIZE];    /* ticks of two clocks are never added */
    char unit_kind[PROBE_NAME_SIZE]; /* "core" */
    int64_t enqueued_ns;
    size_t slowest_count;
    struct probe_straggler slowest[PROBE_STRAGGLERS_MAX]; /* the very slowest first */
    struct probe_sums sums;
};

/* The event's body, for the caller to free. NULL when memory runs out. */
void *probe_launch_encode(const struct probe_launch *launch, size_t *size);

/* SPAN_EVENT_PROBE_NOTE: the kernel's name, a NUL and the text. */
struct probe_note {
    char kernel[PROBE_KERNEL_SIZE];
    /* Why launches ran untouched or have no result. "" only says that the kernel was launched. */
    char text[PROBE_NOTE_SIZE];
};
