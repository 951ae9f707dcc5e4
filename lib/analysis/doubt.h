/* Carries the uncertainty of estimated counters through the equations. */
#pragma once

#include "metrics/evaluator.h"

enum { DOUBT_VARIANTS = 13 };

struct counter_doubt {
    struct counter_sums usual; /* what average work would have counted in the same time */
    /* The squares of a value's distances from the centre add up to that of its uncertainty. */
    struct counter_sums centre, variants[DOUBT_VARIANTS];
};

/* One for each of the evaluator's columns. */
struct estimates {
    struct value *values;
    struct value *uncertainties; /* half the width of the 95% interval */
    bool *is_withheld;           /* too uncertain to say anything, and so unknown */
    struct value *scratch;       /* two for each */
};

void doubt_evaluate(struct evaluator *evaluator, const struct counter_sums *sums,
                    const struct counter_doubt *doubt, const struct estimates *estimates);
