/* The metrics of a kernel, call or region that come from its spans rather than from samples. */
#include <ctype.h>
#include <stdio.h>

#include "analysis/spans/group.h"
#include "rows/gpu_work.h"

/* Clocks that are matched to within a microsecond or so make a sliver of either meaningless. */
#define NOTICEABLE_PERCENT 1.0

static bool applies(struct row_maker *maker, enum span_metric metric)
{
    const struct span_metric_facts *facts = &span_metrics[metric];
    return facts->groupings >> row_maker_table(maker)->by & 1 &&
           (!facts->needs_samples || row_maker_blend(maker));
}

/* Outputs and rules take a column's name for an identifier, and one that is unique. */
static void make_name(char *name, size_t size, const struct table *taken, const char *text,
                      const char *suffix)
{
    snprintf(name, size, "%s%s%s", isalpha((unsigned char)*text) ? "" : "Counter", text, suffix);
    char *end = name;
    for (; *end; end++)
        if (!isascii(*end) || !isalnum(*end))
            *end = '_';
    for (int copy = 2; table_find(taken, name) >= 0; copy++)
        snprintf(end, size - (size_t)(end - name), "_%d", copy);
}

static bool add_counter_column(struct row_maker *maker, struct counter_kind *kind, size_t number,
                               bool is_coverage)
{
    char *name = kind->column_names[is_coverage];
    make_name(name, sizeof *kind->column_names, row_maker_all(maker), kind->text,
              is_coverage ? "Coverage" : "");
    struct column column = {
        .name = name,
        .title = is_coverage ? name : kind->text,
        .description = is_coverage ? "Share of the time in which it was really counted."
                                   : "Counted in each span, and added up.",
        .group = SPAN_COUNTER_GROUP,
        .unit = is_coverage ? "percent" : kind->unit,
    };
    return row_maker_add(maker, &column, BLOCK_SPANS, SPAN_METRIC_COUNT + 2 * number + is_coverage);
}

bool span_columns_add(struct row_maker *maker, struct span_survey *survey, struct error *error)
{
    bool has_launches =
        !survey || (survey->knows_launches && survey->sums.of[SPAN_REGION][MEASURE_COUNT]);
    for (enum span_metric metric = 0; metric < SPAN_METRIC_COUNT; metric++)
        if (applies(maker, metric) && (!span_metrics[metric].needs_launches || has_launches) &&
            !row_maker_add(maker, &span_metrics[metric].column, BLOCK_SPANS, metric))
            return fail_no_memory(error);
    for (size_t i = 0; survey && i < survey->counters.count; i++) {
        struct counter_kind *kind = &survey->counters.items[i];
        if (!add_counter_column(maker, kind, i, false) ||
            (kind->is_partial && !add_counter_column(maker, kind, i, true)))
            return fail_no_memory(error);
    }
    return true;
}

static struct value percent(double part, double whole)
{
    return value_real(100 * part / whole);
}

static struct value known_if(bool known, uint64_t number)
{
    return known ? value_integer(number) : value_unknown();
}

void span_group_measure(const struct span_group *group, struct value values[SPAN_METRIC_COUNT])
{
    const struct durations *durations = &group->durations;
    values[METRIC_COUNT] = value_integer(durations->count);
    values[METRIC_TOTAL_TIME] = value_integer(group->total_ns);
    values[METRIC_MEDIAN_TIME] = value_integer(durations_median(durations));
    values[METRIC_P95_TIME] = value_integer((uint64_t)durations->ranked_ns[RANK_P95]);
    values[METRIC_P99_TIME] = value_integer((uint64_t)durations->ranked_ns[RANK_P99]);
    values[METRIC_TIME_SHARE] = percent((double)group->total_ns, group->peers_ns);
    values[METRIC_MIN_TIME] = value_integer((uint64_t)durations->min_ns);
    values[METRIC_MAX_TIME] = value_integer((uint64_t)durations->max_ns);
    values[METRIC_ACTIVE_TIME] = value_integer((uint64_t)group->activity.active_ns);
    values[METRIC_OVERLAP] =
        percent((double)group->activity.overlap_ns, (double)group->activity.active_ns);
    values[METRIC_SAMPLED] = percent((double)group->sampled_ns, (double)group->counted_ns);
    values[METRIC_SHORT] = percent((double)group->short_ns, (double)group->total_ns);
    values[METRIC_COVERED] = percent((double)group->covered_ns, (double)group->total_ns);
    values[METRIC_FAILED] = value_integer(group->failed);
    values[METRIC_DEVICE_TIME] = known_if(group->executions, group->device_ns);
    values[METRIC_BYTES] = known_if(group->bytes, group->bytes);
    values[METRIC_BANDWIDTH] = value_real((double)group->bytes / (double)group->transfer_ns);
    values[METRIC_KERNELS] =
        group->launched ? value_integer(group->launched->kernels) : value_unknown();
    values[METRIC_KERNEL_TIME] =
        group->launched ? value_integer(group->launched->kernel_ns) : value_unknown();
    values[METRIC_FRAME_TIME] = value_rounded(group->frame.whole_ns);
    values[METRIC_FRAME_GPU_TIME] = value_rounded(group->frame.gpu_ns);
    values[METRIC_FRAME_CPU_TIME] = value_rounded(group->frame.cpu_ns);
    values[METRIC_PRESENT_WAIT_TIME] = value_rounded(group->frame.present_ns);
    values[METRIC_COMPILE_TIME] = value_rounded(group->frame.compile_ns);
}

static unsigned int flags_of(struct row_maker *maker, const struct span_group *group,
                             const struct value values[SPAN_METRIC_COUNT])
{
    /* What a region launched is its own, whichever other regions were open. */
    bool is_by_time = group->counted_ns == group->activity.active_ns;
    bool overlaps = is_by_time && applies(maker, METRIC_OVERLAP) &&
                    value_as_real(values[METRIC_OVERLAP]) >= NOTICEABLE_PERCENT;
    bool is_short =
        applies(maker, METRIC_SHORT) && value_as_real(values[METRIC_SHORT]) >= NOTICEABLE_PERCENT;
    bool is_elsewhere = applies(maker, METRIC_SAMPLED) && group->elsewhere_ns;
    bool has_holes = applies(maker, METRIC_SAMPLED) && group->elsewhere_ns < group->total_ns &&
                     value_as_real(values[METRIC_SAMPLED]) <= 100 - NOTICEABLE_PERCENT;
    bool is_shared =
        value_as_real(percent(group->others_ns, (double)group->counted_ns)) >= MATERIAL_PERCENT;
    return (unsigned int)overlaps << FLAG_OVERLAP | (unsigned int)is_short << FLAG_SHORT |
           (unsigned int)has_holes << FLAG_UNSAMPLED | (unsigned int)is_shared << FLAG_SHARED |
           (unsigned int)is_elsewhere << FLAG_ELSEWHERE;
}

unsigned int span_columns_fill(struct row_maker *maker, const struct span_group *group,
                               size_t counter_count, struct value values[SPAN_VALUES_MAX])
{
    span_group_measure(group, values);
    struct value *next = values + SPAN_METRIC_COUNT;
    for (size_t i = 0; i < counter_count; i++) {
        const struct counter_total *total = &group->counters[i];
        /* A sum over only some of the spans would pass for that of all. */
        bool is_whole = total->spans == group->durations.count;
        *next++ = is_whole ? total->sum : value_unknown();
        *next++ = is_whole ? percent(total->weight - total->missed_weight, total->weight)
                           : value_unknown();
    }
    return flags_of(maker, group, values);
}
