#include "wire/distribution.h"

#include <sys/param.h>

enum { STEP_BITS = 4, STEPS = 1 << STEP_BITS };

size_t distribution_bucket(uint64_t value)
{
    if (value < STEPS)
        return value;
    size_t shift = (size_t)(63 - STEP_BITS - __builtin_clzll(value));
    return shift * STEPS + (value >> shift);
}

uint64_t distribution_bucket_first(size_t bucket)
{
    return bucket < STEPS ? bucket : (uint64_t)(STEPS + bucket % STEPS) << (bucket / STEPS - 1);
}

uint64_t distribution_bucket_last(size_t bucket)
{
    return bucket + 1 < DISTRIBUTION_BUCKETS ? distribution_bucket_first(bucket + 1) - 1
                                             : UINT64_MAX;
}

static void widen(struct distribution *distribution, uint64_t min, uint64_t max)
{
    distribution->min = distribution->count ? MIN(distribution->min, min) : min;
    distribution->max = MAX(distribution->max, max);
}

void distribution_add(struct distribution *distribution, uint64_t value)
{
    widen(distribution, value, value);
    distribution->count++;
    distribution->sum += value;
    distribution->buckets[distribution_bucket(value)]++;
}

void distribution_merge(struct distribution *distribution, const struct distribution *more)
{
    if (more->count == 0)
        return;
    widen(distribution, more->min, more->max);
    distribution->count += more->count;
    distribution->sum += more->sum;
    for (size_t i = 0; i < DISTRIBUTION_BUCKETS; i++)
        distribution->buckets[i] += more->buckets[i];
}

uint64_t distribution_median(const struct distribution *distribution)
{
    size_t bucket = 0;
    uint64_t wanted = distribution->count - distribution->count / 2;
    for (uint64_t seen = 0; bucket + 1 < DISTRIBUTION_BUCKETS; bucket++) {
        seen += distribution->buckets[bucket];
        if (seen >= wanted)
            break;
    }
    uint64_t first = MAX(distribution_bucket_first(bucket), distribution->min);
    uint64_t last = MIN(distribution_bucket_last(bucket), distribution->max);
    return first + (last - first) / 2;
}
