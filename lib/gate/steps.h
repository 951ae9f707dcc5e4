/* Where a metric moved from one level to another, over a series of runs. */
#pragma once

#include "rows/sample.h"

enum { TREND_RUNS_MAX = 1000, STEPS_MAX = 16 };

struct level_step {
    size_t at; /* the number of the first figure on the new level */
    /* The levels: each counts its figures, and has the mean of their means and uncertainties. */
    struct moments before, after;
    double p_value; /* times the number of places at which it could have been */
};

/*
 * Takes up to TREND_RUNS_MAX figures, passes over those of no runs, and returns how many steps it
 * found, in order. docs/gates.md has the method and its rates of error.
 */
size_t steps_find(const struct moments *figures, size_t count, struct level_step steps[STEPS_MAX]);
