#include "analysis/plan.h"

#include "analysis/spans/group.h"
#include "analysis/tracer_cost.h"
#include "base/clock.h"
#include "base/unit.h"

/* Keeps a damaged header from overflowing the sums of times. */
#define READING_PERIOD_MAX_NS (NS_PER_S * 86400)

bool plan_check_window(int64_t interval_ns, int64_t period_ns, struct error *error)
{
    return !interval_ns || interval_ns >= period_ns ||
           fail_input(error,
                      "-i %s is shorter than the sampling period of %s; give a longer "
                      "interval, or --by report",
                      quantity_duration(interval_ns).text, quantity_duration(period_ns).text);
}

static bool check_grouping(const struct plan *plan, const struct grouping_facts *grouping,
                           struct error *error)
{
    if (grouping->needs_counters && !plan->has_counters)
        return fail_measure(error, "no data for --by %s: it was recorded without counters",
                            grouping->name);
    return !grouping->needs_contexts || plan->has_contexts ||
           fail_measure(error,
                        "no data for --by %s: this GPU's reports name no context; leave out --by",
                        grouping->name);
}

static bool add_usage(struct row_maker *maker, struct error *error)
{
    for (size_t i = 0; i < USAGE_COLUMN_COUNT; i++)
        if (table_find(row_maker_all(maker), usage_column(i)->name) < 0 &&
            !row_maker_add(maker, usage_column(i), BLOCK_USAGE, i))
            return fail_no_memory(error);
    return true;
}

static bool add_program(struct row_maker *maker, struct error *error)
{
    for (size_t i = 0; i < PROGRAM_METRIC_COUNT; i++)
        if (!row_maker_add(maker, &program_metrics[i].column, BLOCK_PROGRAM, i))
            return fail_no_memory(error);
    return true;
}

static bool traces_frames(const struct recording_header *header)
{
    return header->traced_kinds >> SPAN_FRAME & 1;
}

static bool add_frames(struct row_maker *maker, const struct recording_header *header,
                       struct error *error)
{
    for (size_t i = 0; traces_frames(header) && i < FRAME_METRIC_COUNT; i++)
        if (!row_maker_add(maker, &frame_metrics[i], BLOCK_FRAMES, i))
            return fail_no_memory(error);
    return true;
}

static bool select_columns(struct row_maker *maker, const struct analysis_options *options,
                           struct error *error)
{
    return row_maker_select(maker, options->metrics, error);
}

enum time_rows { ROWS_TOTAL, ROWS_WINDOWS, ROWS_TIMELINE };

/*
 * Windows wait for the end to count the program's spans, so they count them only if they must.
 * Those of a timeline may be far shorter than a frame, so the same goes for its frames.
 */
static bool choose_over_time(struct row_maker *maker, const struct recording_header *header,
                             const struct analysis_options *options, enum time_rows rows,
                             struct error *error)
{
    if (header->reading_period_ns > 0 && !add_usage(maker, error))
        return false;
    bool has_samples = row_maker_all(maker)->column_count > 0;
    if (rows != ROWS_TIMELINE && !add_frames(maker, header, error))
        return false;
    if (has_samples && (rows != ROWS_TOTAL || !*header->command)) {
        struct metric_choice strict = {options->metrics.lists, options->metrics.list_count,
                                       !*header->command && options->metrics.is_lenient};
        bool is_selected = row_maker_select(maker, strict, error);
        if (is_selected || !*header->command)
            return is_selected;
    }
    return (rows != ROWS_TIMELINE || add_frames(maker, header, error)) &&
           add_program(maker, error) && select_columns(maker, options, error);
}

static bool make_timeline(struct plan *plan, const struct recording_header *header,
                          const struct analysis_options *options, struct error *error)
{
    return row_maker_new(&plan->timeline, (struct table){0}, plan->blend, error) &&
           choose_over_time(plan->timeline, header, options, ROWS_TIMELINE, error);
}

static bool make_side_tables(struct plan *plan, const struct recording_header *header,
                             unsigned int wanted, struct error *error)
{
    if (!traces_frames(header))
        wanted &= ~(1U << BY_FRAME);
    for (enum grouping by = 0; by < GROUPING_COUNT; by++)
        if (wanted >> by & 1 &&
            !row_maker_new(&plan->sides[by], (struct table){.by = by}, plan->blend, error))
            return false;
    return true;
}

static bool make_tables(struct plan *plan, const struct recording_header *header,
                        const struct analysis_options *options, struct sink_wants wants,
                        struct error *error)
{
    struct table asked = {.by = options->by, .interval_ns = options->interval_ns};
    struct blend *blend = groupings[options->by].lacks_counters ? NULL : plan->blend;
    if (!row_maker_new(&plan->rows, asked, blend, error) ||
        !make_side_tables(plan, header, wants.side_tables & ~(1U << options->by), error))
        return false;
    plan->total = plan->rows;
    static const struct analysis_options usual;
    if (grouping_is_by_span(options->by))
        return row_maker_new(&plan->total, (struct table){0}, plan->blend, error) &&
               choose_over_time(plan->total, header, &usual, ROWS_TOTAL, error) &&
               (!wants.side_tables || make_timeline(plan, header, &usual, error));
    if (options->by != BY_TOTAL)
        return select_columns(plan->rows, options, error);
    bool wants_timeline = wants.windows && !options->interval_ns;
    return choose_over_time(plan->rows, header, options,
                            options->interval_ns ? ROWS_WINDOWS : ROWS_TOTAL, error) &&
           (!wants_timeline || make_timeline(plan, header, options, error));
}

static unsigned int side_span_kinds(const struct plan *plan)
{
    unsigned int kinds = 0;
    for (enum grouping by = 0; by < GROUPING_COUNT; by++)
        kinds |= plan->sides[by] ? groupings[by].span_kinds : 0;
    return kinds;
}

static void plan_survey(struct plan *plan, const struct analysis_options *options,
                        struct sink_wants wants)
{
    const struct row_maker *windows = options->interval_ns ? plan->rows : plan->timeline;
    bool windows_count_spans = windows && row_maker_has(windows, BLOCK_PROGRAM);
    bool is_by_span = grouping_is_by_span(options->by);
    bool has_range = options->from_ns || options->to_ns;
    struct survey_request *request = &plan->survey;
    const struct grouping_facts *grouping = &groupings[options->by];
    unsigned int side_kinds = side_span_kinds(plan);
    plan->attributes = (is_by_span && row_maker_blend(plan->rows)) || (side_kinds && plan->blend);
    request->wants_sizes =
        plan->attributes || plan->tracer_cost == COST_REMOVED || options->by == BY_LAUNCH;
    plan->divides_by_size = options->split.by_size;
    request->keeps_counters = options->by == BY_LAUNCH;
    request->counted_kinds = options->by == BY_GAP ? 0 : grouping->span_kinds;
    /* Beside the user's spans, the counters of others would become columns of theirs. */
    request->counted_kinds |= is_by_span ? 0 : side_kinds;
    request->timed_kinds =
        grouping->span_kinds | side_kinds |
        (request->wants_sizes || options->by == BY_REGION ? SPAN_KINDS_ON_DEVICE : 0);
    if (windows_count_spans || options->by == BY_GAP || plan->explains_frames ||
        (has_range && row_maker_has(plan->total, BLOCK_PROGRAM)))
        request->timed_kinds = ~0U;
    request->keeps_commands = wants.marks & MARKS_OF_PROGRAM && !wants.is_bare;
    plan->reads_again = options->waits_for_end || is_by_span || windows_count_spans ||
                        wants.marks & MARKS_OF_PROGRAM || plan->timeline || side_kinds ||
                        plan->tracer_cost == COST_REMOVED ||
                        (plan->explains_frames && options->interval_ns);
}

bool plan_make(struct plan *plan, const struct recording_header *header,
               const struct analysis_options *options, struct sink_wants wants, bool is_live,
               struct error *error)
{
    const struct grouping_facts *grouping = &groupings[options->by];
    const struct stream *first = header->streams;
    plan->has_counters = first->layout != NULL;
    plan->tally_count = MAX(header_stream_count(header), 1);
    plan->has_contexts = first->layout && first->layout->context_offset;
    /* Readings have no context, and are far coarser than reports. Beside spans they only tell who
     * else used the GPU. */
    if (!grouping->needs_counters && header->reading_period_ns > 0)
        plan->reading_period_ns = MIN(header->reading_period_ns, READING_PERIOD_MAX_NS);
    if (!plan_check_window(options->interval_ns, first->period_ns, error) ||
        !check_grouping(plan, grouping, error) ||
        (plan->has_counters && !(plan->blend = blend_new(header, error))) ||
        !make_tables(plan, header, options, wants, error))
        return false;
    plan->tracer_cost = tracer_cost_expected(header) ? COST_REMOVED : COST_NONE;
    /* A series that is watched cannot wait for the launches. */
    plan->is_watched = is_live && table_is_series(row_maker_table(plan->rows));
    if (plan->is_watched && header->cuda_tracing == CUDA_TRACED)
        tracer_cost_withhold(plan, header);
    plan->explains_frames = options->by == BY_FRAME || plan->sides[BY_FRAME] ||
                            (traces_frames(header) && !plan->is_watched);
    plan_survey(plan, options, wants);
    plan->survey.traced_kinds = header->traced_kinds;
    plan->survey.address = first->gpu.address;
    return true;
}

/* The first of 1, 2, 5, 10, 20, ... that is long enough. */
static int64_t round_length(int64_t shortest_ns)
{
    static const int64_t leading_digits[] = {1, 2, 5};
    for (int64_t power = 1; power <= INT64_MAX / 100; power *= 10)
        for (size_t i = 0; i < LENGTH(leading_digits); i++)
            if (leading_digits[i] * power >= shortest_ns)
                return leading_digits[i] * power;
    return INT64_MAX / 100;
}

static void settle_timeline(struct plan *plan, const struct analysis_options *options,
                            size_t windows_max, const struct decoded *decoded)
{
    if (!decoded->has_samples) {
        row_maker_free(plan->timeline);
        plan->timeline = NULL;
        return;
    }
    int64_t end_ns = decoded->last_ns - decoded->first_ns;
    if (options->to_ns)
        end_ns = MIN(end_ns, options->to_ns);
    int64_t even_ns = (end_ns - options->from_ns) / (int64_t)windows_max + 1;
    int64_t period_ns = plan->has_counters ? decoded->period_ns : plan->reading_period_ns;
    row_maker_table(plan->timeline)->interval_ns = round_length(MAX(even_ns, period_ns));
}

static bool settle_side_tables(struct plan *plan, struct span_survey *survey, bool are_counted,
                               struct error *error)
{
    for (enum grouping by = 0; by < GROUPING_COUNT; by++) {
        struct row_maker **side = &plan->sides[by];
        if (!span_sums_have(&survey->sums, groupings[by].span_kinds)) {
            row_maker_free(*side);
            *side = NULL;
        }
        bool takes_counters = are_counted && !groupings[by].is_single;
        if (*side && !(span_columns_add(*side, takes_counters ? survey : NULL, error) &&
                       row_maker_select(*side, (struct metric_choice){0}, error)))
            return false;
    }
    return true;
}

bool plan_settle(struct plan *plan, const struct analysis_options *options, struct sink_wants wants,
                 struct span_survey *survey, const struct decoded *decoded, struct error *error)
{
    plan->reads_spans_again = wants.marks & MARKS_OF_PROGRAM || survey->counters.count ||
                              survey->has_probes || options->by == BY_CALL ||
                              span_split_divides_regions(options->split);
    if (plan->timeline)
        settle_timeline(plan, options, wants.windows, decoded);
    if (!settle_side_tables(plan, survey, !grouping_is_by_span(options->by), error))
        return false;
    if (grouping_is_by_span(options->by))
        return span_columns_add(plan->rows, survey, error) &&
               select_columns(plan->rows, options, error);
    struct value program[PROGRAM_METRIC_COUNT];
    if (row_maker_has(plan->rows, BLOCK_PROGRAM) && !options->metrics.list_count &&
        !span_survey_measure(survey, &survey->sums, program))
        row_maker_table(plan->rows)->column_count -= PROGRAM_METRIC_COUNT;
    return true;
}

void plan_free(struct plan *plan)
{
    if (plan->total != plan->rows)
        row_maker_free(plan->total);
    row_maker_free(plan->rows);
    row_maker_free(plan->timeline);
    for (enum grouping by = 0; by < GROUPING_COUNT; by++)
        row_maker_free(plan->sides[by]);
    blend_free(plan->blend);
}
