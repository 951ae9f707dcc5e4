/* Carries the uncertainty of estimated counters through the equations. */
#pragma once

#include "metrics/evaluator.h"

enum { DOUBT_VARIANTS = 13 };

struct counter_doubt {
    struct counter_sums usual; /* what usual work would have counted in the same time */
    /* The squares of a value's distances from the centre add up to that of its uncertainty. */
    struct counter_sums centre, variants[DOUBT_VARIANTS];
};

struct estimator;

/* It borrows the evaluator. NULL when memory runs out. Release it with free(). */
struct estimator *estimator_new(struct evaluator *evaluator);

/*
 * Gives each of the evaluator's columns a value, and half the width of its 95% interval. One that
 * is too uncertain to say anything is withheld: the value is unknown, but its uncertainty is not.
 */
void estimator_run(struct estimator *estimator, const struct counter_sums *sums,
                   const struct counter_doubt *doubt, struct value *values,
                   struct value *uncertainties);
