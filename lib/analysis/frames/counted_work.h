/* When the GPU was busy by its counters, finely enough to tell one frame from the next. */
#pragma once

#include "analysis/blend.h"
#include "analysis/work_curve.h"
#include "base/clock.h"

/* No interval should be longer, unless a single step is. */
#define COUNTED_WORK_STEP_NS (NS_PER_MS / 2)

/* A zeroed one is empty. */
struct counted_work {
    work_curve measured, busy;
    ARRAY(struct value) values; /* room for all of the blend's, and their uncertainties */
    ptrdiff_t column;           /* of GpuBusyTime among them */
};

/* Intervals must come in order. False when memory runs out. */
bool counted_work_add(struct counted_work *work, struct blend *blend,
                      const struct interval *interval);

/* NaN unless the counters ran for all of that time. */
double counted_work_ns(const struct counted_work *work, struct range time);

void counted_work_free(struct counted_work *work);
