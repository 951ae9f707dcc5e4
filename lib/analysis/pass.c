#include "analysis/pass.h"

#include "analysis/advice.h"
#include "analysis/caveats.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"

/* Keeps a damaged header from overflowing the sums of times. */
#define READING_PERIOD_MAX_NS (NS_PER_S * 86400)

static struct pass *pass_of(struct decode_listener *listener)
{
    return CONTAINER_OF(listener, struct pass, listener);
}

static bool choose_grouper(struct pass *pass, struct error *error)
{
    static struct grouper *(*const makers[GROUPING_COUNT])(struct row_outlet *) = {
        [BY_TOTAL] = by_window_new, [BY_CONTEXT] = by_context_new, [BY_REPORT] = by_report_new,
        [BY_KERNEL] = by_span_new,  [BY_CALL] = by_span_new,       [BY_REGION] = by_span_new,
    };
    const struct analysis_options *options = &pass->options;
    if (options->by == BY_TOTAL && !options->interval_ns)
        return true;
    if (options->by != BY_TOTAL && !grouping_is_by_span(options->by) && !pass->outlet.has_counters)
        return fail_measure(error, "no data for --by %s: it was recorded without counters",
                            grouping_names[options->by]);
    if (options->by == BY_CONTEXT && !pass->outlet.has_contexts)
        return fail_measure(
            error, "no data for --by context: this GPU's reports name no context; leave out --by");
    pass->grouper = makers[options->by](&pass->outlet);
    return pass->grouper || fail_no_memory(error);
}

static bool make_columns(struct pass *pass, struct recording_header header, struct error *error)
{
    const struct analysis_options *options = &pass->options;
    struct row_outlet *outlet = &pass->outlet;
    struct grouper *grouper = pass->grouper;
    /* What the GPU does during a call has little to do with that call. */
    if (options->by == BY_CALL)
        header.set = NULL;
    bool with_usage = options->by == BY_TOTAL && outlet->reading_period_ns > 0;
    /* Without a survey, time zero may not be known yet when a span comes. */
    bool can_total_spans = *header.command && !grouper && !outlet->sink->slice &&
                           !outlet->sink->span && !options->from_ns && !options->to_ns;
    return row_maker_init(&outlet->maker, &header, with_usage, error) &&
           (!grouper || !grouper->ops->add_columns || grouper->ops->add_columns(grouper, error)) &&
           (!can_total_spans ||
            span_totals_add_columns(&pass->span_totals, &outlet->maker, error)) &&
           row_maker_select(&outlet->maker, options->metrics, options->metric_count,
                            &outlet->result, error);
}

static bool check_window(int64_t interval_ns, int64_t period_ns, struct error *error)
{
    return !interval_ns || interval_ns >= period_ns ||
           fail_input(error,
                      "-i %s is shorter than the sampling period of %s; give a longer "
                      "interval, or --by report",
                      quantity_duration(interval_ns).text, quantity_duration(period_ns).text);
}

static bool take_header(struct decode_listener *listener, struct error *error)
{
    struct pass *pass = pass_of(listener);
    const struct analysis_options *options = &pass->options;
    const struct recording_header *header = &pass->decoder.preamble.header;
    struct row_outlet *outlet = &pass->outlet;
    outlet->result.gpu = header->gpu;
    outlet->result.by = options->by;
    outlet->result.interval_ns = options->interval_ns;
    TEXT_SET(outlet->result.command, header->command);
    TEXT_SET(outlet->result.set, pass->decoder.preamble.set_name);
    outlet->may_have_no_rows = options->may_have_no_rows;
    outlet->from_ns = options->from_ns;
    outlet->to_ns = options->to_ns ? options->to_ns : INT64_MAX;
    outlet->has_counters = header->layout != NULL;
    outlet->has_contexts = header->layout && header->layout->context_offset;
    /* Readings have no context, and are far coarser than reports. Beside spans they only tell who
     * else used the GPU. */
    if ((options->by == BY_TOTAL || grouping_is_by_span(options->by)) &&
        header->reading_period_ns > 0)
        outlet->reading_period_ns = MIN(header->reading_period_ns, READING_PERIOD_MAX_NS);
    /* An IGT file tells its period only by its reports, so take_interval() checks again. */
    if (!check_window(options->interval_ns, header->period_ns, error) ||
        !choose_grouper(pass, error) || !make_columns(pass, *header, error))
        return false;
    listener->step_sums = evaluator_step_sums(outlet->maker.evaluator);
    return true;
}

/* From the first sample or span to the last sample. Only a survey knows of spans in advance. */
static bool find_extent(const struct pass *pass, int64_t *zero_ns, int64_t *end_ns)
{
    const struct span_survey *survey = pass->outlet.result.spans;
    const struct span_reader *seen = &pass->decoder.spans;
    bool has_samples = decoder_extent(&pass->decoder, zero_ns, end_ns);
    if (!has_samples) {
        *zero_ns = seen->first_ns;
        *end_ns = survey->spans ? survey->last_ns : seen->last_ns;
    }
    if (survey->spans)
        *zero_ns = survey->zero_ns;
    return has_samples || survey->spans || seen->spans;
}

/* False while nothing has been measured, so that there is no time zero yet. */
static bool update_result(struct pass *pass)
{
    struct result *result = &pass->outlet.result;
    const struct decoder *decoder = &pass->decoder;
    int64_t end_ns;
    result->capture.losses = decoder->losses;
    if (!find_extent(pass, &result->zero_ns, &end_ns))
        return false;
    uint64_t wall_offset_ns = (uint64_t)decoder->preamble.header.wall_offset_ns;
    result->wall_zero_ns =
        wall_offset_ns ? (int64_t)(wall_offset_ns + (uint64_t)result->zero_ns) : 0;
    result->period_ns = decoder->counters.period_ns;
    result->capture.reports = decoder->counters.reports;
    result->capture.duration_ns = end_ns - result->zero_ns;
    return true;
}

static bool is_selected(const struct pass *pass, int64_t ns)
{
    return ns >= pass->outlet.from_ns && ns < pass->outlet.to_ns;
}

static int64_t join_until(struct decode_listener *listener, int64_t cpu_ns)
{
    const struct pass *pass = pass_of(listener);
    const struct grouper *grouper = pass->grouper;
    int64_t zero_ns, end_ns;
    find_extent(pass, &zero_ns, &end_ns);
    int64_t ns = cpu_ns - zero_ns;
    int64_t limit_ns = ns < pass->outlet.from_ns ? pass->outlet.from_ns : INT64_MAX;
    if (is_selected(pass, ns))
        limit_ns =
            MIN(pass->outlet.to_ns, grouper ? grouper->ops->join_until(grouper, ns) : INT64_MAX);
    return __builtin_add_overflow(limit_ns, zero_ns, &limit_ns) ? INT64_MAX : limit_ns;
}

static bool take_interval(struct decode_listener *listener, const struct interval *interval,
                          struct error *error)
{
    struct pass *pass = pass_of(listener);
    const struct result *result = &pass->outlet.result;
    update_result(pass);
    if (!check_window(result->interval_ns, result->period_ns, error))
        return false;
    pass->measured_ticks += interval->sums.slots[SLOT_TIME];
    int64_t ns = interval->start_ns - result->zero_ns;
    if (ns >= pass->outlet.to_ns && pass->grouper && pass->grouper->ops->skip_to)
        return pass->grouper->ops->skip_to(pass->grouper, ns, error);
    if (!is_selected(pass, ns))
        return true;
    tally_add(&pass->total, interval, result->zero_ns);
    if (pass->outlet.sink->slice && !slicer_take(&pass->slicer, &pass->outlet, interval, error))
        return false;
    return !pass->grouper || pass->grouper->ops->interval(pass->grouper, interval, error);
}

static bool take_loss(struct decode_listener *listener, int64_t cpu_ns, struct losses losses,
                      struct error *error)
{
    struct pass *pass = pass_of(listener);
    int64_t ns = update_result(pass) ? MAX(cpu_ns - pass->outlet.result.zero_ns, 0) : 0;
    if (!is_selected(pass, ns))
        return true;
    losses_add(&pass->total.losses, losses);
    return !pass->grouper || pass->grouper->ops->loss(pass->grouper, ns, losses, error);
}

static bool take_pause(struct decode_listener *listener, int64_t cpu_ns, struct error *error)
{
    struct pass *pass = pass_of(listener);
    struct grouper *grouper = pass->grouper;
    return !update_result(pass) || !grouper || !grouper->ops->skip_to ||
           grouper->ops->skip_to(grouper, cpu_ns - pass->outlet.result.zero_ns, error);
}

static bool take_reading(struct decode_listener *listener, const struct reading *reading,
                         struct error *error)
{
    struct pass *pass = pass_of(listener);
    const struct row_outlet *outlet = &pass->outlet;
    if (!update_result(pass) || !outlet->reading_period_ns)
        return true;
    int64_t zero_ns = outlet->result.zero_ns;
    int64_t from_ns = zero_ns + outlet->from_ns,
            to_ns = pass->options.to_ns ? zero_ns + outlet->to_ns : INT64_MAX;
    if (reading->end_ns <= from_ns || reading->start_ns >= to_ns)
        return true;
    return usage_add(&pass->total_usage, reading, from_ns, to_ns, error) &&
           (!pass->grouper || !pass->grouper->ops->reading ||
            pass->grouper->ops->reading(pass->grouper, reading, error));
}

static bool take_span(struct decode_listener *listener, const struct decoded_span *span,
                      struct error *error)
{
    struct pass *pass = pass_of(listener);
    struct row_outlet *outlet = &pass->outlet;
    struct grouper *grouper = pass->grouper;
    if (pass->span_totals.has_columns) {
        pass->spans++;
        span_totals_take(&pass->span_totals, &span->span);
    }
    if (!outlet->result.spans->spans || !update_result(pass) ||
        !row_outlet_selects(outlet, span->span.start_ns))
        return true;
    pass->spans++;
    return (!grouper || !grouper->ops->span || grouper->ops->span(grouper, span, error)) &&
           (!outlet->sink->span ||
            (row_outlet_begin(outlet, error) &&
             outlet->sink->span(outlet->sink, &outlet->result, span, error)));
}

static bool take_probe(struct decode_listener *listener, enum span_event type,
                       struct varint_cursor *body, struct error *error)
{
    struct pass *pass = pass_of(listener);
    struct row_outlet *outlet = &pass->outlet;
    if (pass->options.by != BY_KERNEL || !update_result(pass))
        return true;
    struct probe_range range = {outlet->result.zero_ns, outlet->from_ns, outlet->to_ns};
    return probe_totals_take(&outlet->probes, type, body, range, error);
}

void pass_init(struct pass *pass, const struct analysis_options *options,
               const struct span_survey *spans, struct row_sink *rows)
{
    pass->options = *options;
    pass->options.sink_takes_spans = rows->span != NULL;
    pass->outlet.sink = rows;
    pass->outlet.result.spans = spans;
    pass->listener = (struct decode_listener){
        .separates_contexts = options->by != BY_TOTAL || rows->slice,
        .begin = take_header,
        .join_until = join_until,
        .interval = take_interval,
        .loss = take_loss,
        .paused = take_pause,
        .reading = take_reading,
        .span = take_span,
        .probe = take_probe,
    };
    decoder_init(&pass->decoder, &options->decode, &pass->listener, &pass->outlet.result.warnings);
}

static bool explain_no_data(const struct pass *pass, struct error *error)
{
    const struct decoder *decoder = &pass->decoder;
    const struct result *result = &pass->outlet.result;
    bool has_samples =
        decoder->counters.intervals || (!pass->outlet.has_counters && decoder->readings);
    bool has_only_spans = decoder->spans.spans && !decoder->counters.reports && !decoder->readings;
    if (has_only_spans && !pass->options.sink_takes_spans)
        return fail_measure(error, "no data for -i, --from or --to: it holds only the program's "
                                   "events; give --by kernel, call or region");
    if (has_samples && pass->outlet.to_ns - pass->outlet.from_ns < result->period_ns)
        return fail_measure(error,
                            "no data between --from and --to: they are closer than the sampling "
                            "period of %s; widen them",
                            quantity_duration(result->period_ns).text);
    if (has_samples || has_only_spans)
        return fail_measure(error, "no data between --from and --to: the recording lasts %s%s",
                            quantity_duration(result->capture.duration_ns).text,
                            decoder->losses.buffers ? ", and has holes that -i shows" : "");
    const struct recording_header *header = &decoder->preamble.header;
    if (*header->command && !header->layout && !header->reading_period_ns)
        return fail_measure(error,
                            "no data: no GPU was sampled, and the command sent no events; "
                            "mark regions with libgpuprof, or trace with --opencl or --cuda");
    if (decoder->counters.reports > 1)
        return fail_measure(error, "no data: no two reports follow each other without a hole; "
                                   "record with a shorter --period");
    return fail_measure(
        error, "no data: it holds %s; record for longer, or with a shorter --period",
        decoder->counters.reports ? "one report, and a measurement takes two" : "no samples");
}

/* A kernel may start after the last sample. */
static bool is_cut(const struct row_outlet *outlet)
{
    const struct result *result = &outlet->result;
    return outlet->from_ns > 0 || outlet->to_ns < result->capture.duration_ns ||
           (result->spans->spans && outlet->to_ns < result->spans->last_ns - result->zero_ns);
}

static void settle_capture(struct pass *pass)
{
    struct capture_totals *capture = &pass->outlet.result.capture;
    update_result(pass);
    capture->complete = pass->decoder.complete;
    pass->outlet.result.is_cut = is_cut(&pass->outlet);
    capture->measured_ns = capture->duration_ns;
    if (pass->outlet.has_counters)
        capture->measured_ns =
            (int64_t)scale_u64(pass->measured_ticks, NS_PER_S, pass->decoder.counters.clock.hz);
}

static bool make_total(struct pass *pass, int64_t end_ns, struct error *error)
{
    struct row_outlet *outlet = &pass->outlet;
    span_totals_settle(&pass->span_totals, &outlet->maker, &outlet->result);
    if (!row_maker_fill(&outlet->maker, &pass->total, &pass->total_usage, &pass->total_row, error))
        return false;
    pass->total_row.start_ns = outlet->from_ns;
    pass->total_row.end_ns = end_ns;
    if (!outlet->has_counters && !pass->total_usage.readings)
        pass->total_row.measured_ns = end_ns - outlet->from_ns;
    outlet->result.total = &pass->total_row;
    /* These judge every metric, whichever -c shows. */
    struct metrics_view all = row_maker_metrics(&outlet->maker);
    if (outlet->maker.evaluator || outlet->maker.usage_columns.count)
        advice_judge(&outlet->result, all);
    caveats_add(&outlet->result, all);
    return true;
}

bool pass_finish(struct pass *pass, struct error *error)
{
    struct row_outlet *outlet = &pass->outlet;
    if (!decoder_finish(&pass->decoder, error))
        return false;
    struct grouper *grouper = pass->grouper;
    settle_capture(pass);
    bool has_samples = outlet->has_counters ? pass->total.samples : pass->total_usage.readings;
    if (!has_samples && !pass->spans && !grouping_is_by_span(pass->options.by))
        return explain_no_data(pass, error);
    int64_t end_ns = MIN(outlet->result.capture.duration_ns, outlet->to_ns);
    if (outlet->sink->slice && !slicer_finish(&pass->slicer, outlet, error))
        return false;
    if (grouper && grouper->ops->finish && !grouper->ops->finish(grouper, end_ns, error))
        return false;
    return make_total(pass, end_ns, error) &&
           (grouper || row_outlet_send(outlet, &pass->total_row, error)) &&
           row_outlet_begin(outlet, error) &&
           outlet->sink->end(outlet->sink, &outlet->result, error);
}

void pass_free(struct pass *pass)
{
    if (pass->grouper)
        pass->grouper->ops->free(pass->grouper);
    usage_free(&pass->total_usage);
    probe_totals_free(&pass->outlet.probes);
    row_maker_free(&pass->outlet.maker);
    decoder_free(&pass->decoder);
}
