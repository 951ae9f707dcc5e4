/* Whether two sets of repeats differ by more than their noise. */
#pragma once

#include "gate/rule.h"
#include "rows/sample.h"

#define SIGNIFICANCE_LEVEL 0.05

/* The chance that Student's t exceeds `t`. */
double student_tail(double t, double degrees_of_freedom);

/* Two-sided, by Welch's test. NaN with one run a side, which says nothing of the noise. */
double difference_p_value(struct moments before, struct moments after);

/* The difference of the means at which that test turns significant. NaN likewise. */
double least_significant_difference(struct moments before, struct moments after);

enum decision { DECISION_HOLDS, DECISION_BROKEN, DECISION_TOO_NOISY };

struct test_result {
    enum decision decision;
    double p_value;     /* one-sided, for a change in the direction forbidden; NaN as above */
    size_t runs_needed; /* on each side, when it is too noisy; 0 when no number would do */
};

/* Judges a baseline rule. Each side has at least one run. */
struct test_result test_against_baseline(enum relation relation, struct limit limit,
                                         struct moments baseline, struct moments current);
