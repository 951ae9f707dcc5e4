/* The metrics of a kernel, call or region that come from its spans rather than from samples. */
#include <ctype.h>
#include <stdio.h>

#include "analysis/spans/group.h"

/* Clocks that are matched to within a microsecond or so make a sliver of either meaningless. */
#define NOTICEABLE_PERCENT 1.0

enum span_metric {
    METRIC_COUNT,
    METRIC_TOTAL_TIME,
    METRIC_MEDIAN_TIME,
    METRIC_MIN_TIME,
    METRIC_MAX_TIME,
    METRIC_ACTIVE_TIME,
    METRIC_OVERLAP,
    METRIC_SAMPLED,
    METRIC_SHORT,
    METRIC_FAILED,
    METRIC_DEVICE_TIME,
    METRIC_BYTES,
    METRIC_BANDWIDTH,
    SPAN_METRIC_COUNT,
};

enum audience { FOR_ALL, FOR_CALLS, FOR_WORK, FOR_SAMPLED_WORK };

#define METRIC(audience, name, title, unit, description)                                           \
    {                                                                                              \
        audience,                                                                                  \
        {                                                                                          \
            name, title, description, SPAN_GROUP, unit, NULL                                       \
        }                                                                                          \
    }

static const struct {
    enum audience audience;
    struct column column;
} metrics[SPAN_METRIC_COUNT] = {
    [METRIC_COUNT] = METRIC(FOR_ALL, "Count", "Count", "events", "How often it ran."),
    [METRIC_TOTAL_TIME] =
        METRIC(FOR_ALL, "TotalTime", "Total time", "ns", "The sum of its durations."),
    [METRIC_MEDIAN_TIME] =
        METRIC(FOR_ALL, "MedianTime", "Median time", "ns", "The median of its durations."),
    [METRIC_MIN_TIME] = METRIC(FOR_ALL, "MinTime", "Shortest time", "ns", "Its shortest duration."),
    [METRIC_MAX_TIME] = METRIC(FOR_ALL, "MaxTime", "Longest time", "ns", "Its longest duration."),
    [METRIC_ACTIVE_TIME] = METRIC(FOR_WORK, "ActiveTime", "Active time", "ns",
                                  "Time in which it ran at least once; overlaps count once."),
    [METRIC_OVERLAP] = METRIC(FOR_WORK, "Overlap", "Overlap", "percent",
                              "Share of ActiveTime in which one of another name ran too."),
    [METRIC_SAMPLED] = METRIC(FOR_SAMPLED_WORK, "Sampled", "Sampled", "percent",
                              "Share of ActiveTime for which there are counters."),
    [METRIC_SHORT] = METRIC(FOR_SAMPLED_WORK, "ShorterThanPeriod", "Shorter than the period",
                            "percent", "Share of TotalTime spent in runs shorter than the period."),
    [METRIC_FAILED] =
        METRIC(FOR_CALLS, "Failed", "Failed", "events", "Calls that returned an error."),
    [METRIC_DEVICE_TIME] = METRIC(FOR_CALLS, "DeviceTime", "Device time", "ns",
                                  "Time on the device of the commands that the calls enqueued."),
    [METRIC_BYTES] = METRIC(FOR_CALLS, "Bytes", "Transferred", "bytes",
                            "Bytes that those commands copied or filled."),
    [METRIC_BANDWIDTH] = METRIC(FOR_CALLS, "Bandwidth", "Bandwidth", "gbps",
                                "Bytes for each second that their transfers took on the device."),
};

bool span_columns_have(const char *name)
{
    for (enum span_metric metric = 0; metric < SPAN_METRIC_COUNT; metric++)
        if (strcmp(metrics[metric].column.name, name) == 0)
            return true;
    return false;
}

static bool applies(const struct span_columns *columns, enum span_metric metric)
{
    bool is_call = columns->survey->kind == SPAN_CALL;
    const bool wanted[] = {[FOR_ALL] = true,
                           [FOR_CALLS] = is_call,
                           [FOR_WORK] = !is_call,
                           [FOR_SAMPLED_WORK] = columns->has_samples};
    return wanted[metrics[metric].audience];
}

/* Outputs and rules take a column's name for an identifier, and one that is unique. */
static char *make_name(const struct row_maker *maker, const char *text, const char *suffix)
{
    char name[128];
    snprintf(name, sizeof name, "%s%s%s", isalpha((unsigned char)*text) ? "" : "Counter", text,
             suffix);
    char *end = name;
    for (; *end; end++)
        if (!isascii(*end) || !isalnum(*end))
            *end = '_';
    for (int copy = 2; column_find(maker->columns.items, maker->columns.count, name) >= 0; copy++)
        snprintf(end, sizeof name - (size_t)(end - name), "_%d", copy);
    return strdup(name);
}

static bool add_counter_column(struct span_columns *columns, struct row_maker *maker,
                               const struct counter_kind *kind, bool is_coverage)
{
    char **name = array_append(&columns->texts);
    if (!name || !(*name = make_name(maker, kind->text, is_coverage ? "Coverage" : "")))
        return false;
    struct column column = {
        .name = *name,
        .title = is_coverage ? *name : kind->text,
        .description = is_coverage ? "Share of the time in which it was really counted."
                                   : "Counted in each span, and added up.",
        .group = SPAN_COUNTER_GROUP,
        .unit = is_coverage ? "percent" : kind->unit,
    };
    return array_extend(&maker->columns, &column, 1);
}

bool span_columns_add(struct span_columns *columns, struct row_maker *maker, struct error *error)
{
    columns->first = maker->columns.count;
    columns->has_samples = maker->evaluator != NULL;
    for (enum span_metric metric = 0; metric < SPAN_METRIC_COUNT; metric++)
        if (applies(columns, metric) && !array_extend(&maker->columns, &metrics[metric].column, 1))
            return fail_no_memory(error);
    ARRAY_FOREACH (kind, &columns->survey->counters)
        if (!add_counter_column(columns, maker, kind, false) ||
            (kind->is_partial && !add_counter_column(columns, maker, kind, true)))
            return fail_no_memory(error);
    return true;
}

static struct value percent(double part, double whole)
{
    return value_real(100 * part / whole);
}

static struct value short_share(const struct span_group *group, int64_t period_ns)
{
    double short_ns = 0;
    ARRAY_FOREACH (duration, &group->durations)
        short_ns += *duration < period_ns ? (double)*duration : 0;
    return period_ns > 0 ? percent(short_ns, (double)group->total_ns) : value_unknown();
}

static struct value known_if(bool known, uint64_t number)
{
    return known ? value_integer(number) : value_unknown();
}

static void measure(const struct span_group *group, int64_t period_ns,
                    struct value values[SPAN_METRIC_COUNT])
{
    const int64_t *durations = group->durations.items;
    size_t count = group->durations.count;
    values[METRIC_COUNT] = value_integer(count);
    values[METRIC_TOTAL_TIME] = value_integer(group->total_ns);
    values[METRIC_MEDIAN_TIME] =
        value_integer((uint64_t)(durations[(count - 1) / 2] + durations[count / 2]) / 2);
    values[METRIC_MIN_TIME] = value_integer((uint64_t)durations[0]);
    values[METRIC_MAX_TIME] = value_integer((uint64_t)durations[count - 1]);
    values[METRIC_ACTIVE_TIME] = value_integer((uint64_t)group->active_ns);
    values[METRIC_OVERLAP] = percent((double)group->overlap_ns, (double)group->active_ns);
    values[METRIC_SAMPLED] = percent((double)group->sampled_ns, (double)group->active_ns);
    values[METRIC_SHORT] = short_share(group, period_ns);
    values[METRIC_FAILED] = value_integer(group->failed);
    values[METRIC_DEVICE_TIME] = known_if(group->executions, group->device_ns);
    values[METRIC_BYTES] = known_if(group->bytes, group->bytes);
    values[METRIC_BANDWIDTH] = value_real((double)group->bytes / (double)group->transfer_ns);
}

static unsigned int flags_of(const struct span_columns *columns,
                             const struct value values[SPAN_METRIC_COUNT])
{
    bool overlaps = applies(columns, METRIC_OVERLAP) &&
                    value_as_real(values[METRIC_OVERLAP]) >= NOTICEABLE_PERCENT;
    bool is_short =
        columns->has_samples && value_as_real(values[METRIC_SHORT]) >= NOTICEABLE_PERCENT;
    bool has_holes =
        columns->has_samples && value_as_real(values[METRIC_SAMPLED]) <= 100 - NOTICEABLE_PERCENT;
    return (unsigned int)overlaps << FLAG_OVERLAP | (unsigned int)is_short << FLAG_SHORT |
           (unsigned int)has_holes << FLAG_UNSAMPLED;
}

unsigned int span_columns_fill(const struct span_columns *columns, const struct span_group *group,
                               int64_t period_ns, struct row_maker *maker)
{
    struct value values[SPAN_METRIC_COUNT];
    measure(group, period_ns, values);
    struct value *next = maker->values + columns->first;
    for (enum span_metric metric = 0; metric < SPAN_METRIC_COUNT; metric++)
        if (applies(columns, metric))
            *next++ = values[metric];
    for (size_t i = 0; i < columns->survey->counters.count; i++) {
        /* A sum over only some of the spans would pass for that of all. */
        const struct counter_total *total = &group->counters[i];
        bool is_whole = total->spans == group->durations.count;
        *next++ = is_whole ? total->sum : value_unknown();
        if (columns->survey->counters.items[i].is_partial)
            *next++ = is_whole ? percent(total->weight - total->missed_weight, total->weight)
                               : value_unknown();
    }
    return flags_of(columns, values);
}

void span_columns_free(struct span_columns *columns)
{
    ARRAY_FOREACH (text, &columns->texts)
        free(*text);
    array_free(&columns->texts);
}
