#include "gpuprof/top/stream.h"

#include <signal.h>

#include "gpuprof/capture/outputs.h"
#include "gpuprof/capture/signals.h"
#include "output/formats.h"
#include "output/phrases.h"

/* Counts the rows on their way to the output, and tells of trouble as it happens. */
struct stream {
    struct row_sink sink;
    struct output output;
    struct feed feed;
    uint64_t rows;
    struct warnings told;
    sigset_t stops; /* held back while a row is written, where they are not caught */
};

static struct stream *stream_of(struct row_sink *sink)
{
    return CONTAINER_OF(sink, struct stream, sink);
}

static void tell_new_warnings(struct stream *stream, const struct result *result,
                              const struct row *row)
{
    size_t told = stream->told.count;
    feed_warnings(&stream->feed, &stream->told);
    if (row && *phrase_power_note(result, row))
        warnings_add(&stream->told, WARN_OA_POWER, "%s", phrase_power_note(result, row));
    while (told < stream->told.count)
        feed_warn(&stream->feed, &stream->told.items[told++]);
}

static bool begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct row_sink *output = &stream_of(sink)->output.sink;
    return output->begin(output, result, error);
}

static bool pass_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct stream *stream = stream_of(sink);
    stream->rows++;
    tell_new_warnings(stream, result, row);
    /* Not every format has a place for this, and the end may be a long way off. */
    if (stream->feed.capture && row->losses.buffers)
        command_note("warning: counter reports were lost in row %llu: %s",
                     (unsigned long long)stream->rows,
                     row->losses.pauses ? "the counters were off" : "the buffer overflowed");
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &stream->stops, &before);
    bool is_written = stream->output.sink.row(&stream->output.sink, result, row, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    command_tell_place(&stream->output.file);
    return is_written;
}

static bool pass_slice(struct row_sink *sink, const struct result *result,
                       const struct slice *slice, struct error *error)
{
    struct row_sink *output = &stream_of(sink)->output.sink;
    return output->slice(output, result, slice, error);
}

static bool end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct row_sink *output = &stream_of(sink)->output.sink;
    return output->end(output, result, error);
}

/* When the GPU is lost, what came before is whole: its rows go out, and the document is closed. */
static bool end_after_failure(struct stream *stream)
{
    struct error second;
    if (capture_ended(stream->feed.capture))
        analysis_finish(stream->feed.analysis, &second);
    return false;
}

/* A signal is acted on only between rows, so that it never cuts a line short. */
static bool follow(struct stream *stream, uint64_t count, struct error *error)
{
    tell_new_warnings(stream, NULL, NULL);
    struct feed_events events = {0};
    while (!events.stop && (count == 0 || stream->rows < count))
        if (!feed_wait(&stream->feed, -1, NEVER_DUE, &events, error))
            return end_after_failure(stream);
    return feed_finish(&stream->feed, error);
}

/* A replay never looks for signals and may wait for its input for ever, so they simply end it. */
static bool prepare_for_signals(struct stream *stream, bool is_replay, struct error *error)
{
    sigemptyset(&stream->stops);
    if (!is_replay)
        return signals_catch(error);
    sigaddset(&stream->stops, SIGINT);
    sigaddset(&stream->stops, SIGTERM);
    sigaddset(&stream->stops, SIGHUP);
    return true;
}

bool stream_rows(const struct top_options *options, struct error *error)
{
    struct stream stream = {.sink = {.begin = begin, .row = pass_row, .end = end}};
    if (!prepare_for_signals(&stream, options->replay != NULL, error) ||
        !output_open(&stream.output, options->rows.format, options->rows.output, stdout, error))
        return false;
    /* `gpuprof top | head` ends quietly, as other filters do. */
    signal(SIGPIPE, SIG_DFL);
    stream.output.live = true;
    stream.sink.slice = stream.output.sink.slice ? pass_slice : NULL;
    struct output_file *file = &stream.output.file;
    /* A collector knows one name, so an exporter that starts before the last has ended takes it. */
    file->overrides = stream.output.format == &prometheus_format;
    bool succeeded = output_file_spares(file, options->replay, error) &&
                     capture_prepare_output(file, &options->capture, NULL, error) &&
                     feed_open(&stream.feed, options, &stream.sink, error) &&
                     (options->replay || follow(&stream, options->count, error));
    tell_new_warnings(&stream, NULL, NULL);
    command_tell_place(file);
    output_close(&stream.output);
    feed_close(&stream.feed);
    return succeeded;
}
