#include "analysis/survey.h"

static bool seeks_window_length(const struct analysis_options *options)
{
    return options->windows_max && !options->interval_ns;
}

bool survey_is_needed(const struct analysis_options *options)
{
    return seeks_window_length(options) || grouping_is_by_span(options->by) ||
           options->sink_takes_spans;
}

static bool take_span(struct decode_listener *listener, const struct decoded_span *span,
                      struct error *error)
{
    return span_survey_take(&CONTAINER_OF(listener, struct survey, listener)->spans, span, error);
}

bool survey_read(struct survey *survey, const struct analysis_options *options, int fd,
                 struct progress *progress, struct error *error)
{
    static const enum span_kind kinds[GROUPING_COUNT] = {
        [BY_KERNEL] = SPAN_KERNEL, [BY_CALL] = SPAN_CALL, [BY_REGION] = SPAN_REGION};
    survey->spans = (struct span_survey){.keeps_stretches = grouping_is_by_span(options->by),
                                         .keeps_executions = options->sink_takes_spans,
                                         .kind = kinds[options->by]};
    survey->listener = (struct decode_listener){.span = take_span};
    struct warnings repeated_later = {0};
    struct decoder decoder;
    decoder_init(&decoder, &options->decode, &survey->listener, &repeated_later);
    bool read = input_pour(fd, &decoder.sink, progress, error) && decoder_finish(&decoder, error);
    int64_t zero_ns, end_ns;
    if (read && decoder_extent(&decoder, &zero_ns, &end_ns)) {
        const struct recording_header *header = &decoder.preamble.header;
        if (survey->spans.spans)
            zero_ns = survey->spans.zero_ns = MIN(zero_ns, survey->spans.zero_ns);
        survey->duration_ns = end_ns - zero_ns;
        survey->period_ns = header->layout ? decoder.counters.period_ns : header->reading_period_ns;
    }
    span_survey_finish(&survey->spans);
    decoder_free(&decoder);
    return read;
}

bool survey_promises_rows(const struct survey *survey, const struct analysis_options *options)
{
    ARRAY_FOREACH (stretch, &survey->spans.stretches) {
        int64_t ns = stretch->start_ns - survey->spans.zero_ns;
        if (ns >= options->from_ns && (!options->to_ns || ns < options->to_ns))
            return true;
    }
    return !grouping_is_by_span(options->by) || options->may_have_no_rows;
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

void survey_apply(const struct survey *survey, struct analysis_options *options)
{
    bool has_only_spans = survey->duration_ns == 0 && survey->spans.spans > 0;
    if (!seeks_window_length(options) || has_only_spans)
        return;
    int64_t end_ns =
        options->to_ns ? MIN(options->to_ns, survey->duration_ns) : survey->duration_ns;
    int64_t even_ns = (end_ns - options->from_ns) / (int64_t)options->windows_max + 1;
    options->interval_ns = round_length(MAX(even_ns, survey->period_ns));
}
