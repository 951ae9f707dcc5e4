/*
 * What the counters are put down to: the GPU's traced work, or with none, each thread's innermost
 * region. Causes of one kind are taken to count at one rate. A kind is a name, a launch size and a
 * band of durations, as far as there is room. With room to spare, the halves of long ones are
 * kinds.
 */
#pragma once

#include "analysis/spans/stretch.h"
#include "analysis/spans/sweep.h"

enum {
    KIND_UNTRACED, /* the time in which no cause ran */
    KIND_POOL,     /* the names for which there was no room */
    KINDS_MAX = 640,
};

/* Durations here are in sampling periods, and count as 1 where they are longer. */
struct kind_facts {
    double launches;
    double sum, squares;  /* of the durations */
    double jitter;        /* the squares of their distances from the mean of their band */
    uint32_t second_half; /* the kind that takes over in the middle of each; 0 when none does */
};

/* A zeroed one is empty. Free its pieces in the end. */
struct causes {
    piece_list pieces;
    size_t kind_count;
    struct kind_facts kinds[KINDS_MAX];
};

/* Gives each stretch of the GPU's work its `cause`, too. False when memory runs out. */
bool causes_find(struct causes *causes, stretch_list *stretches, int64_t period_ns);

/* Of a cause of that kind. Where its kind is not halved, the second half is empty. */
void causes_halve(const struct causes *causes, struct piece whole, struct piece halves[2]);
