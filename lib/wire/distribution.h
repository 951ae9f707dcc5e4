/* Any number of durations in fixed room: sixteen buckets for each power of two. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { DISTRIBUTION_BUCKETS = 976 };

/* A zeroed distribution is empty. */
struct distribution {
    uint64_t count, sum, min, max;
    uint64_t buckets[DISTRIBUTION_BUCKETS];
};

size_t distribution_bucket(uint64_t value);

/* The least and the greatest value that a bucket holds. */
uint64_t distribution_bucket_first(size_t bucket);
uint64_t distribution_bucket_last(size_t bucket);

void distribution_add(struct distribution *distribution, uint64_t value);
void distribution_merge(struct distribution *distribution, const struct distribution *more);

/* The middle of its bucket, so within 3.2% of the true one. The lower of two. */
uint64_t distribution_median(const struct distribution *distribution);
