/* The values that one metric had in several runs, each of which may be an estimate. */
#pragma once

#include "rows/row.h"
#include "rows/sample.h"

/* A zeroed one has seen nothing. */
struct estimates {
    struct sample values;
    double uncertainty_sum;
};

/* Adds the row's value, which is known, times `factor`. */
void estimates_add(struct estimates *estimates, const struct row *row, size_t column,
                   double factor);

/* As sample_figure(), and with its uncertainty: infinite if any run did not know its own. */
struct moments estimates_figure(struct estimates estimates, const struct column *column,
                                size_t absences);

/* Whether the 95% interval of `figure` less `scale` times `other` holds `offset`. */
bool uncertainty_covers(struct moments figure, struct moments other, double scale, double offset);
