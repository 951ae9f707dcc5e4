#include "analysis/spans/group.h"

static void add_bytes(struct span_group *group, const struct stretch *stretch, struct range range)
{
    group->bytes += stretch_cut(stretch, range, stretch->bytes);
    group->transfer_ns += stretch->bytes ? stretch_ns_within(stretch, range) : 0;
}

void span_group_add(struct span_group *group, const struct stretch *stretch, struct range range,
                    int64_t period_ns)
{
    struct range time = stretch_within(stretch, range);
    int64_t duration_ns = stretch->end_ns - stretch->start_ns;
    uint64_t within_ns = stretch_ns_within(stretch, range);
    group->kind = stretch->kind;
    group->start_ns = group->durations.count ? group->start_ns : time.from_ns;
    group->end_ns = MAX(group->end_ns, time.to_ns);
    group->total_ns += within_ns;
    group->short_ns += duration_ns < period_ns ? within_ns : 0;
    group->elsewhere_ns += stretch->is_elsewhere ? within_ns : 0;
    group->failed += stretch->has_failed;
    if (stretch->kind == SPAN_TRANSFER)
        add_bytes(group, stretch, range);
    durations_add(&group->durations, duration_ns);
}

static struct value add_values(struct value left, struct value right)
{
    uint64_t sum;
    if (left.kind == VALUE_INTEGER && right.kind == VALUE_INTEGER &&
        !__builtin_add_overflow(left.integer, right.integer, &sum))
        return value_integer(sum);
    return value_real(value_as_real(left) + value_as_real(right));
}

static struct value cut_value(const struct stretch *stretch, struct range range, struct value value)
{
    return value.kind == VALUE_INTEGER
               ? value_integer(stretch_cut(stretch, range, value.integer))
               : value_real(value_as_real(value) * stretch_part_within(stretch, range));
}

void span_group_add_counters(struct span_group *group, const struct span_survey *survey,
                             const struct stretch *stretch, struct range range,
                             const struct span_counter *counters, size_t count)
{
    double weight = (double)stretch_ns_within(stretch, range) + 1;
    group->spans_seen++;
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t index = span_survey_counter(survey, counters[i].name);
        if (index < 0)
            continue;
        struct counter_total *total = &group->counters[index];
        struct value value = cut_value(stretch, range, counters[i].value);
        total->sum = total->spans ? add_values(total->sum, value) : value;
        total->spans += total->last_span != group->spans_seen;
        total->last_span = group->spans_seen;
        total->weight += weight;
        total->missed_weight += weight * counters[i].missed / COVERAGE_FULL;
    }
}

void span_group_add_execution(struct span_group *group, const struct stretch *stretch,
                              struct range range)
{
    group->executions++;
    group->device_ns += stretch_ns_within(stretch, range);
    add_bytes(group, stretch, range);
}
