#include "analysis/spans/bystanders.h"

static double work_until(const bystander_list *steps, int64_t ns)
{
    size_t begun = ARRAY_COUNT_BELOW(steps, start_ns, ns);
    if (begun == 0)
        return 0;
    const struct bystander_step *step = &steps->items[begun - 1];
    return step->before_ns + step->share * (double)(MIN(ns, step->end_ns) - step->start_ns);
}

bool bystanders_add(bystander_list *steps, const struct reading *reading)
{
    struct bystander_step step = {reading->start_ns, reading->end_ns,
                                  work_until(steps, reading->start_ns),
                                  usage_of_others(reading) / 100};
    return step.share <= 0 || array_extend(steps, &step, 1);
}

double bystanders_work_ns(const bystander_list *steps, int64_t start_ns, int64_t end_ns)
{
    return work_until(steps, end_ns) - work_until(steps, start_ns);
}
