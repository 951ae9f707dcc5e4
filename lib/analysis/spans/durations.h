/* The order statistics of durations. All but the first take a sorted list of one or more. */
#pragma once

#include <stdint.h>

#include "base/array.h"

static inline int durations_compare(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static inline void durations_sort(int64_t *durations, size_t count)
{
    if (count)
        qsort(durations, count, sizeof *durations, durations_compare);
}

static inline uint64_t durations_median(const int64_t *durations, size_t count)
{
    return (uint64_t)(durations[(count - 1) / 2] + durations[count / 2]) / 2;
}

/* The shortest that so many percent of them do not exceed. */
static inline uint64_t durations_percentile(const int64_t *durations, size_t count, size_t percent)
{
    return (uint64_t)durations[howmany(percent * count, 100) - 1];
}
