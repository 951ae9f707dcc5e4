/* The raw sums of one group of intervals. Equations run on these, last. */
#pragma once

#include "decode/listener.h"

/* A zeroed tally is empty. */
struct tally {
    int64_t start_ns, end_ns; /* of its first and last interval, from time zero */
    uint64_t samples;
    struct losses losses;
    struct counter_sums sums;
};

static inline void tally_add(struct tally *tally, const struct interval *interval, int64_t zero_ns)
{
    if (tally->samples == 0)
        tally->start_ns = interval->start_ns - zero_ns;
    tally->end_ns = interval->end_ns - zero_ns;
    tally->samples += interval->samples;
    counter_sums_add(&tally->sums, &interval->sums);
}
