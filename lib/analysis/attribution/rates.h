/* Finds each kind's rates, by non-negative least squares over the intervals. */
#pragma once

#include "analysis/attribution/model.h"

struct rate_fit;

/* NULL when memory runs out. Release it with free(). */
struct rate_fit *rate_fit_new(const struct model *model);

/* `teaches` is false for one that only tells which slots count, and within what range. */
void rate_fit_add(struct rate_fit *fit, const struct lesson *lesson, bool teaches);

/*
 * Once: replaces the model's slots and profiles, but for the variances. `is_elapsed` has an entry
 * for each slot of a report. False when memory runs out.
 */
bool rate_fit_solve(struct rate_fit *fit, struct model *model, const bool *is_elapsed);
