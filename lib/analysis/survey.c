#include "analysis/survey.h"

static bool seeks_window_length(const struct analysis_options *options)
{
    return options->windows_max && !options->interval_ns;
}

bool survey_is_needed(const struct analysis_options *options)
{
    return seeks_window_length(options);
}

bool survey_read(struct survey *survey, const struct analysis_options *options, int fd,
                 struct progress *progress, struct error *error)
{
    struct decode_listener listener = {0};
    struct warnings repeated_later = {0};
    struct decoder decoder;
    decoder_init(&decoder, &options->decode, &listener, &repeated_later);
    bool read = input_pour(fd, &decoder.sink, progress, error) && decoder_finish(&decoder, error);
    int64_t zero_ns, end_ns;
    if (read && decoder_extent(&decoder, &zero_ns, &end_ns)) {
        const struct recording_header *header = &decoder.preamble.header;
        survey->duration_ns = end_ns - zero_ns;
        survey->period_ns = header->layout ? decoder.counters.period_ns : header->reading_period_ns;
    }
    decoder_free(&decoder);
    return read;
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
    if (!seeks_window_length(options))
        return;
    int64_t end_ns =
        options->to_ns ? MIN(options->to_ns, survey->duration_ns) : survey->duration_ns;
    int64_t even_ns = (end_ns - options->from_ns) / (int64_t)options->windows_max + 1;
    options->interval_ns = round_length(MAX(even_ns, survey->period_ns));
}
