#include "rows/gpu_work.h"

#include "base/clock.h"
#include "base/unit.h"
#include "rows/span_metrics.h"

#define CPU_COUNTER_PREFIX "Cpu"

/* The best first. A file made with -c may have any of them, or none. */
static const char *const busy_metrics[] = {"GpuBusyTime", "GpuUtilization", "EngineBusyTime",
                                           "EngineBusy"};

bool metric_is_device_wide(const struct result *result, const struct column *column)
{
    enum grouping by = result->table->by;
    bool is_of_cpu = strncmp(column->name, CPU_COUNTER_PREFIX, strlen(CPU_COUNTER_PREFIX)) == 0;
    return !metric_is_of_spans(by, column->name) &&
           (by == BY_TOTAL || (*result->set && !is_of_cpu));
}

static double share_of_row(const struct row *row, double percent)
{
    return percent / 100 * (double)row->measured_ns;
}

double row_metric_ns(const struct row *row, const char *name)
{
    ptrdiff_t column = table_find(row->table, name);
    if (column < 0)
        return NAN;
    const struct unit *unit = unit_find(row->table->columns[column].unit);
    double number = value_as_real(row->values[column]);
    return unit->kind == UNIT_PERCENT ? share_of_row(row, number)
                                      : number * unit->to_base * (double)NS_PER_S;
}

double row_engine_busy_ns(const struct row *row)
{
    double ns = NAN;
    for (size_t i = 0; row->usage && i < row->usage->engine_count; i++)
        ns = fmax(ns, share_of_row(row, value_as_real(row->usage->engines[i].busy_percent)));
    return ns;
}

/* The counters may not see every engine, such as those for video. */
static double device_busy_ns(const struct row *row)
{
    double ns = NAN;
    for (size_t i = 0; i < LENGTH(busy_metrics) && isnan(ns); i++)
        ns = row_metric_ns(row, busy_metrics[i]);
    ns = fmax(ns, row_engine_busy_ns(row));
    /* A share of the cycles makes a little work look like much, as the clock slows in idle. */
    return isnan(ns) ? row_metric_ns(row, "GpuBusy") : ns;
}

double row_gpu_work(const struct result *result, const struct row *row)
{
    double busy_ns = device_busy_ns(row);
    if (isnan(busy_ns))
        return row_metric_ns(row, "KernelTime");
    if (!row->usage || !*result->command)
        return busy_ns;
    /* The driver's accounts miss a short-lived client, so they decide only where they must. */
    bool is_mostly_others = share_of_row(row, usage_of_others(row->usage)) >= busy_ns / 2;
    return is_mostly_others ? share_of_row(row, usage_of_command(row->usage)) : busy_ns;
}

bool row_is_only_others_work(const struct result *result, const struct row *row)
{
    return device_busy_ns(row) > 0 && row_gpu_work(result, row) == 0;
}

void result_keep_worst(struct result *result, struct value others_percent, struct value work_ns)
{
    if (!value_known(result->others_percent) ||
        value_as_real(others_percent) > value_as_real(result->others_percent))
        result->others_percent = others_percent;
    if (!value_known(result->gpu_work_ns) ||
        value_as_real(work_ns) < value_as_real(result->gpu_work_ns))
        result->gpu_work_ns = work_ns;
}
