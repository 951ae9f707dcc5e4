/* The values that one metric had in several runs: their mean, spread and extremes. */
#pragma once

#include "rows/traits.h"

/* A zeroed one has seen nothing. */
struct moments {
    size_t count;
    double mean;
    double squares;     /* of the distances from the mean, summed */
    double uncertainty; /* of a mean of estimates, as a row has it; see gate/estimates.h */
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

/* A zeroed one has seen nothing. */
struct sample {
    struct moments moments;
    double least, most;
};

void sample_add(struct sample *sample, double number);

/*
 * What is judged and shown. For a maximum or minimum, that of all the runs stands in the place of
 * the mean. `absences` counts the runs that lacked the row, in each of which a sum was 0.
 */
struct moments sample_figure(struct sample sample, const struct column *column, size_t absences);
