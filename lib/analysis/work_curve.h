/* How much of some work, or waiting, lies between any two times of the CPU's clock. */
#pragma once

#include "analysis/range.h"
#include "base/long_list.h"

struct work_step {
    int64_t start_ns, end_ns;
    double before_ns; /* the work in all the steps before */
    double share;     /* of this one */
};

/* Only the times with any work are kept. A zeroed curve is empty. */
typedef LONG_LIST(struct work_step) work_curve;

/*
 * The work takes that share of the time, spread evenly. Times must come in order of their starts,
 * and what overlaps an earlier one counts once. False when memory runs out.
 */
bool work_curve_add(work_curve *curve, struct range time, double share);

double work_curve_ns(const work_curve *curve, struct range time);
