/* Averages repeated runs of one measurement. */
#pragma once

#include "rows/run.h"

/*
 * Fills an empty run with the means and standard deviations of `runs`, which it borrows. Rows are
 * matched by their keys, and a run without one counts as 0 of its sums. A maximum or minimum is
 * that of all runs. A value that is unknown in any run is unknown, and the captures add up.
 */
bool repeats_average(struct run *mean, const struct run *runs, size_t count, struct error *error);

struct averaging {
    const struct run *runs;
    size_t count;
    const struct table *rows, *total, *judged; /* of the means; the last may be NULL */
    bool are_sets; /* each run had another, so a metric is that of the runs which know it */
};

/* The same, in those tables. */
bool repeats_combine(struct run *mean, const struct averaging *how, struct error *error);
