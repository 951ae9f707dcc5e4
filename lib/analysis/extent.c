#include "analysis/extent.h"

#include "base/clock.h"
#include "base/unit.h"

static void set_times(struct result *result, const struct decoder *decoder, int64_t first_ns,
                      int64_t last_ns)
{
    uint64_t wall_offset_ns = (uint64_t)decoder_header(decoder)->wall_offset_ns;
    result->zero_ns = first_ns;
    result->wall_zero_ns = wall_offset_ns ? (int64_t)(wall_offset_ns + (uint64_t)first_ns) : 0;
    result->capture.duration_ns = last_ns - first_ns;
}

void extent_expect(struct outlet *outlet, const struct decoder *decoder, int64_t zero_ns)
{
    if (!zero_ns)
        return;
    outlet->result.period_ns = decoder_header(decoder)->streams->period_ns;
    set_times(&outlet->result, decoder, zero_ns, zero_ns);
}

bool extent_follow(struct outlet *outlet, const struct decoder *decoder)
{
    struct result *result = &outlet->result;
    struct decoded decoded = decoder_progress(decoder);
    result->period_ns = decoded.period_ns;
    result->capture.reports = decoded.reports;
    result->capture.losses = decoded.losses;
    result->capture.complete = decoded.complete;
    if (decoded.has_samples)
        set_times(result, decoder, decoded.first_ns, decoded.last_ns);
    return decoded.has_samples;
}

void extent_settle(const struct extent *extent, struct outlet *outlet,
                   const struct decoder *decoder)
{
    struct result *result = &outlet->result;
    struct capture_totals *capture = &result->capture;
    const struct span_survey *survey = &outlet->survey;
    capture->is_of_spans_alone = !extent_follow(outlet, decoder) && survey->count;
    if (capture->is_of_spans_alone)
        set_times(result, decoder, survey->first_ns, survey->last_ns);
    /* A kernel may start after the last sample. */
    result->is_cut = outlet->from_ns > 0 || outlet->to_ns < capture->duration_ns ||
                     (survey->count && outlet->to_ns < survey->last_ns - result->zero_ns);
    capture->measured_ns = capture->duration_ns;
    if (outlet->plan.has_counters)
        capture->measured_ns =
            extent->switch_ns +
            (int64_t)scale_u64(extent->measured_ticks, NS_PER_S, result->gpu.report_clock_hz);
}

static bool explain_no_data(const struct outlet *outlet, const struct decoder *decoder,
                            struct error *error)
{
    const struct result *result = &outlet->result;
    struct decoded decoded = decoder_progress(decoder);
    bool has_samples = outlet->plan.has_counters ? decoded.intervals : decoded.readings;
    if (has_samples && outlet->to_ns - outlet->from_ns < result->period_ns)
        return fail_measure(error,
                            "no data between --from and --to: they are closer than the sampling "
                            "period of %s; widen them",
                            quantity_duration(result->period_ns).text);
    if (has_samples || (outlet->survey.count && row_maker_has(outlet->plan.rows, BLOCK_PROGRAM)))
        return fail_measure(error, "no data between --from and --to: the recording lasts %s%s",
                            quantity_duration(result->capture.duration_ns).text,
                            decoded.losses.buffers ? ", and has holes that -i shows" : "");
    if (*result->command && !outlet->plan.has_counters && !outlet->plan.reading_period_ns)
        return fail_measure(error, "no data: no GPU was sampled, and the command sent no events; "
                                   "mark regions with libgpuprof, or trace with " WORK_TRACERS);
    if (decoded.reports > 1)
        return fail_measure(error, "no data: no two reports follow each other without a hole; "
                                   "record with a shorter --period");
    return fail_measure(error,
                        "no data: it holds %s; record for longer, or with a shorter --period",
                        decoded.reports ? "one report, and a measurement takes two" : "no samples");
}

static bool selects_any(const struct outlet *outlet, unsigned int kinds)
{
    struct range range = outlet_range(outlet);
    LONG_FOREACH (stretch, &outlet->survey.stretches)
        if (kinds >> stretch->kind & 1 && stretch_belongs_to(stretch, range))
            return true;
    return false;
}

static bool check_spans(const struct outlet *outlet, struct error *error)
{
    enum grouping by = outlet->result.table->by;
    const struct grouping_facts *grouping = &groupings[by];
    if (!span_sums_have(&outlet->survey.sums, grouping->span_kinds))
        return fail_measure(error, "no data for --by %s: it holds no %ss; %s", grouping->name,
                            grouping->noun,
                            outlet->survey.has_work_elsewhere ? "the traced work ran on another GPU"
                                                              : grouping->remedy);
    /* A range in which nothing runs is a gap. */
    bool lies_in_gap = by == BY_GAP && outlet->from_ns < outlet->result.capture.duration_ns;
    return lies_in_gap || selects_any(outlet, grouping->span_kinds) ||
           fail_measure(error, "no data: no %s %s between --from and --to", grouping->noun,
                        by == BY_FRAME ? "ends" : "runs");
}

bool extent_check(const struct extent *extent, const struct outlet *outlet,
                  const struct decoder *decoder, bool may_have_no_rows, struct error *error)
{
    if (grouping_is_by_span(outlet->result.table->by))
        return may_have_no_rows || check_spans(outlet, error);
    struct span_sums spans = span_survey_sum(&outlet->survey, outlet_range(outlet));
    bool has_data = outlet->plan.has_counters ? extent->selects_counters : extent->selects_readings;
    has_data |= span_sums_have(&spans, ~0U) && row_maker_has(outlet->plan.rows, BLOCK_PROGRAM);
    return has_data || explain_no_data(outlet, decoder, error);
}
