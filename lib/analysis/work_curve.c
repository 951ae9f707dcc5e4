#include "analysis/work_curve.h"

static double work_until(const work_curve *curve, int64_t ns)
{
    size_t begun = LONG_COUNT_WHILE(curve, step, step->start_ns < ns);
    if (begun == 0)
        return 0;
    struct work_step step = long_at(curve, begun - 1);
    return step.before_ns + step.share * (double)(MIN(ns, step.end_ns) - step.start_ns);
}

bool work_curve_add(work_curve *curve, struct range time, double share)
{
    struct work_step step = {time.from_ns, time.to_ns, 0, share};
    struct work_step *last = curve->count ? long_edit(curve, curve->count - 1) : NULL;
    if (curve->count) {
        step.start_ns = MAX(step.start_ns, last->end_ns);
        step.before_ns = last->before_ns + last->share * (double)(last->end_ns - last->start_ns);
    }
    if (!(share > 0) || step.start_ns >= step.end_ns)
        return true;
    if (!curve->count || last->end_ns < step.start_ns || last->share != share)
        return long_append(curve, &step);
    last->end_ns = step.end_ns;
    return true;
}

double work_curve_ns(const work_curve *curve, struct range time)
{
    return work_until(curve, time.to_ns) - work_until(curve, time.from_ns);
}
