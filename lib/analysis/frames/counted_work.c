#include "analysis/frames/counted_work.h"

#include "rows/table.h"

/* Leaves room for the sample that is under way when the capture ends. */
#define MEASURED_PART_MIN 0.99

bool counted_work_add(struct counted_work *work, struct blend *blend,
                      const struct interval *interval)
{
    size_t count;
    const struct column *columns = blend_columns(blend, &count);
    if (!work->values.capacity)
        work->column = column_find(columns, count, "GpuBusyTime");
    if (!array_reserve(&work->values, 2 * count + 1))
        return false;
    if (work->column < 0)
        return true;
    struct tally tallies[STREAMS_MAX];
    memset(tallies, 0, blend_set_count(blend) * sizeof *tallies);
    tally_add(&tallies[interval->stream], interval, 0);
    tallies[interval->stream].switch_ns = 0;
    blend_run(blend, &(struct blend_sums){.tallies = tallies}, work->values.items,
              work->values.items + count);
    struct range time = {interval->start_ns, interval->end_ns};
    double share =
        value_as_real(work->values.items[work->column]) / (double)(time.to_ns - time.from_ns);
    return isnan(share) || (work_curve_add(&work->measured, time, 1) &&
                            work_curve_add(&work->busy, time, fmin(share, 1)));
}

double counted_work_ns(const struct counted_work *work, struct range time)
{
    double part = work_curve_ns(&work->measured, time) / (double)(time.to_ns - time.from_ns);
    return part >= MEASURED_PART_MIN ? work_curve_ns(&work->busy, time) : NAN;
}

void counted_work_free(struct counted_work *work)
{
    long_free(&work->measured);
    long_free(&work->busy);
    array_free(&work->values);
}
