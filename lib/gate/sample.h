/* The values that one metric had in several runs. */
#pragma once

#include "rows/moments.h"
#include "rows/traits.h"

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
