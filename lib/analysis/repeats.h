/* Averages repeated runs of one measurement. */
#pragma once

#include "rows/run.h"

/* Whether rows of these options mean the same from one run to the next. */
bool repeats_can_average(enum grouping by, int64_t interval_ns);

/*
 * Fills an empty run with the means and standard deviations of `runs`, which it borrows. Rows are
 * matched by name, and a run without one counts as 0 of its sums. A maximum or minimum is that of
 * all runs. A value that is unknown in any run is unknown, and the captures add up.
 */
bool repeats_average(struct run *mean, const struct run *runs, size_t count, struct error *error);
