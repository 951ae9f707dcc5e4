/* A recording, through the decoder, a grouping and a format. Its length picks the last two. */
#include "analysis/analysis.h"
#include "base/clock.h"
#include "fuzz.h"
#include "output/output.h"

static const char *const formats[] = {"table", "json",       "jsonl", "csv",
                                      "trace", "prometheus", "html"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t choice = size % (GROUPING_COUNT + 1);
    struct analysis_options options = {.interval_ns = 10 * NS_PER_S};
    if (choice < GROUPING_COUNT)
        options = (struct analysis_options){.by = (enum grouping)choice};
    struct error error = {0};
    const struct output_format *format =
        output_format_find(formats[size / (GROUPING_COUNT + 1) % LENGTH(formats)], &error);
    FILE *nowhere = fopen("/dev/null", "w");
    struct output output;
    PROMISE(format && nowhere && output_open(&output, format, NULL, nowhere, &error));
    struct analysis *analysis = analysis_new(&options, &output.sink, &error);
    struct record_sink *sink = analysis ? analysis_sink(analysis) : NULL;
    size_t half = size / 2;
    if (sink && sink->write(sink, data, half, &error) &&
        sink->write(sink, data + half, size - half, &error) && analysis_finish(analysis, &error)) {
        const struct result *result = analysis_result(analysis);
        PROMISE(result->capture.complete || result->warnings.count > 0);
        PROMISE(result->capture.duration_ns >= 0 && result->total->measured_ns >= 0);
    } else {
        PROMISE(error.kind != ERROR_NONE && *error.message);
    }
    analysis_free(analysis);
    output_close(&output);
    fclose(nowhere);
    return 0;
}
