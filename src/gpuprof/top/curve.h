/* One figure over time, back from the frame shown, through any changes of the metric set. */
#pragma once

#include "base/unit.h"
#include "gpuprof/top/history.h"

struct point {
    struct value value;
    int64_t measured_ns; /* that the value stands for */
    bool is_carried;     /* over from an earlier frame, since its set had no turn in this one */
    bool is_hole;
};

enum { CURVE_POINTS_MAX = 600 };

struct curve {
    const struct unit *unit;
    int count;
    struct point points[CURVE_POINTS_MAX]; /* by age */
};

/* `column` is of the chosen GPU's frame that is shown. */
struct point point_of_metric(const struct history *history, size_t column);
void curve_of_metric(struct curve *curve, const struct history *history, size_t column, int frames);

void curve_of_load(struct curve *curve, const struct history *history,
                   const struct gpu_history *track, int frames);

/* Both are unknown when no frame has a value. */
struct extremes {
    struct value low, high;
};

struct extremes curve_extremes(const struct curve *curve);
