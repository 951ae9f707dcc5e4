#include "gpuprof/top/export.h"

#include <signal.h>

#include "gpuprof/capture/outputs.h"
#include "gpuprof/capture/signals.h"
#include "output/formats.h"
#include "output/phrases.h"

/* Counts the rows on their way to the output, and tells of trouble as it happens. */
struct exporter {
    struct row_sink sink;
    struct output output;
    struct feed feed;
    uint64_t rows;
    struct warnings told;
    sigset_t stops; /* held back while a row is written, where they are not caught */
};

static struct exporter *exporter_of(struct row_sink *sink)
{
    return CONTAINER_OF(sink, struct exporter, sink);
}

static void tell_new_warnings(struct exporter *exporter, const struct result *result,
                              const struct row *row)
{
    size_t told = exporter->told.count;
    feed_warnings(&exporter->feed, &exporter->told);
    if (row && *phrase_power_note(result, row))
        warnings_add(&exporter->told, WARN_OA_POWER, "%s", phrase_power_note(result, row));
    while (told < exporter->told.count)
        feed_warn(&exporter->feed, &exporter->told.items[told++]);
}

static bool begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct row_sink *output = &exporter_of(sink)->output.sink;
    return output->begin(output, result, error);
}

static bool pass_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct exporter *exporter = exporter_of(sink);
    exporter->rows++;
    tell_new_warnings(exporter, result, row);
    /* Not every format has a place for this, and the end may be a long way off. */
    if (exporter->feed.capture && row->losses.buffers)
        command_note("warning: counter reports were lost in row %llu: %s",
                     (unsigned long long)exporter->rows,
                     row->losses.pauses ? "the counters were off" : "the buffer overflowed");
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &exporter->stops, &before);
    bool is_written = exporter->output.sink.row(&exporter->output.sink, result, row, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    command_tell_place(&exporter->output.file);
    return is_written;
}

static bool pass_slice(struct row_sink *sink, const struct result *result,
                       const struct slice *slice, struct error *error)
{
    struct row_sink *output = &exporter_of(sink)->output.sink;
    return output->slice(output, result, slice, error);
}

static bool end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct row_sink *output = &exporter_of(sink)->output.sink;
    return output->end(output, result, error);
}

/* When the GPU is lost, what came before is whole: its rows go out, and the document is closed. */
static bool end_after_failure(struct exporter *exporter)
{
    struct error second;
    if (capture_ended(exporter->feed.capture))
        analysis_finish(exporter->feed.analysis, &second);
    return false;
}

/* A signal is acted on only between rows, so that it never cuts a line short. */
static bool follow(struct exporter *exporter, uint64_t count, struct error *error)
{
    tell_new_warnings(exporter, NULL, NULL);
    struct feed_events events = {0};
    while (!events.stop && (count == 0 || exporter->rows < count))
        if (!feed_wait(&exporter->feed, -1, NEVER_DUE, &events, error))
            return end_after_failure(exporter);
    return feed_finish(&exporter->feed, error);
}

/* A replay never looks for signals and may wait for its input for ever, so they simply end it. */
static bool prepare_for_signals(struct exporter *exporter, bool is_replay, struct error *error)
{
    sigemptyset(&exporter->stops);
    if (!is_replay)
        return signals_catch(error);
    sigaddset(&exporter->stops, SIGINT);
    sigaddset(&exporter->stops, SIGTERM);
    sigaddset(&exporter->stops, SIGHUP);
    return true;
}

bool export_rows(const struct top_options *options, struct error *error)
{
    struct exporter exporter = {.sink = {.begin = begin, .row = pass_row, .end = end}};
    if (!prepare_for_signals(&exporter, options->replay != NULL, error) ||
        !output_open(&exporter.output, options->rows.format, options->rows.output, stdout, error))
        return false;
    /* `gpuprof top | head` ends quietly, as other filters do. */
    signal(SIGPIPE, SIG_DFL);
    exporter.output.live = true;
    exporter.sink.slice = exporter.output.sink.slice ? pass_slice : NULL;
    struct output_file *file = &exporter.output.file;
    /* A collector knows one name, so an exporter that starts before the last has ended takes it. */
    file->overrides = exporter.output.format == &prometheus_format;
    bool succeeded = output_file_spares(file, options->replay, error) &&
                     capture_prepare_output(file, &options->capture, NULL, error) &&
                     feed_open(&exporter.feed, options, &exporter.sink, error) &&
                     (options->replay || follow(&exporter, options->count, error));
    tell_new_warnings(&exporter, NULL, NULL);
    command_tell_place(file);
    output_close(&exporter.output);
    feed_close(&exporter.feed);
    return succeeded;
}
