/* The raw sums of one group of intervals. Equations run on these, last. */
#pragma once

#include "decode/listener.h"

/* A zeroed tally is empty. */
struct tally {
    int64_t start_ns, end_ns; /* of its first and last interval, from time zero */
    int64_t switch_ns;        /* spent on changing to its set */
    uint64_t samples;
    struct losses losses;
    struct counter_sums sums;
};

static inline void tally_add(struct tally *tally, const struct interval *interval, int64_t zero_ns)
{
    if (tally->samples == 0)
        tally->start_ns = interval->start_ns - zero_ns;
    tally->end_ns = interval->end_ns - zero_ns;
    tally->switch_ns += interval->switch_ns;
    tally->samples += interval->samples;
    counter_sums_add(&tally->sums, &interval->sums);
}

/* Groups of tallies, with one in each for each set. The first of a group has its losses. */
typedef ARRAY(struct tally) tally_list;

/* The group with that number, which is made if need be. NULL when memory runs out. */
static inline struct tally *tally_list_group(tally_list *list, size_t number, size_t sets)
{
    while (list->count < (number + 1) * sets)
        if (!array_append(list))
            return NULL;
    return &list->items[number * sets];
}
