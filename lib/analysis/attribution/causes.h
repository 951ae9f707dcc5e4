/*
 * What the counters are put down to: the GPU's traced work, or with none, each thread's innermost
 * region. Causes of one kind are taken to count at one rate. A kind is a name, a launch size and a
 * band of durations, as far as there is room. Its phases may be kinds too.
 */
#pragma once

#include "analysis/spans/stretch.h"
#include "analysis/spans/sweep.h"

enum {
    KIND_UNTRACED, /* the time in which no cause ran */
    KIND_POOL,     /* the names for which there was no room */
    KINDS_MAX = 640,
};

/* Durations here are in sampling periods, and but for `length` count as 1 where they are longer. */
struct kind_facts {
    double launches, length; /* the second of them all */
    double squares;          /* of the durations, summed */
    double jitter;           /* the same of their distances from the mean of their band */
    bool is_copy;            /* it has an engine of its own, and takes no time from kernels */
    uint16_t later_phases;   /* how many kinds follow it in each launch */
    uint16_t second_phase;   /* the first of those, which are numbered in order */
};

/* Zeroed for a stretch that encloses work, or is no cause. */
struct cause {
    uint16_t kind;
    bool borrows_rates; /* its kind is of launches of other sizes too */
};

/* A zeroed one is empty. */
struct causes {
    piece_list pieces;
    LONG_LIST(struct cause) of_stretches;
    int64_t period_ns;
    size_t kind_count;
    struct kind_facts kinds[KINDS_MAX];
};

/* False when memory runs out. */
bool causes_find(struct causes *causes, const stretch_list *stretches, int64_t period_ns);

void causes_free(struct causes *causes);
