/* The mean and spread of repeated measurements. */
#pragma once

#include <math.h>
#include <stddef.h>

/* A zeroed one has seen nothing. */
struct moments {
    size_t count;
    double mean;
    double squares; /* of the distances from the mean, summed */
};

/* Welford's update, which stays exact where the spread is tiny beside the mean. */
static inline void moments_add(struct moments *moments, double number)
{
    double distance = number - moments->mean;
    moments->mean += distance / (double)++moments->count;
    moments->squares += distance * (number - moments->mean);
}

/* The sample standard deviation; NaN for fewer than two numbers. */
static inline double moments_deviation(struct moments moments)
{
    return moments.count < 2 ? NAN : sqrt(moments.squares / (double)(moments.count - 1));
}
