#include "gpuprof/top/export.h"

#include <signal.h>

#include "gpuprof/capture/outputs.h"
#include "gpuprof/capture/signals.h"
#include "output/formats.h"
#include "output/phrases.h"

/* Counts the rows on their way to the output, and tells of trouble as it happens. */
struct exporter {
    struct output output;
    __typeof__(((struct row_sink *)NULL)->row) write_row; /* the output's own */
    struct feed feed;
    uint64_t rows, rows_wanted; /* 0: no limit */
    struct warnings told;
    sigset_t stops; /* held back while a row is written, where they are not caught */
};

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

static bool pass_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct exporter *exporter = CONTAINER_OF(sink, struct exporter, output.sink);
    struct capture *capture = exporter->feed.loop.capture;
    if (row->table != result->table)
        return exporter->write_row(sink, result, row, error);
    if (++exporter->rows == exporter->rows_wanted && capture)
        capture_stop_at(capture, 0);
    tell_new_warnings(exporter, result, row);
    /* Not every format has a place for this, and the end may be a long way off. */
    if (capture && row->losses.buffers)
        command_note("warning: counter reports were lost in row %llu: %s",
                     (unsigned long long)exporter->rows,
                     row->losses.pauses ? "the counters were off" : "the buffer overflowed");
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &exporter->stops, &before);
    bool is_written = exporter->write_row(sink, result, row, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    command_tell_place(&exporter->output.file);
    return is_written;
}

/* A signal is acted on only between rows, so that it never cuts a line short. */
static bool follow(struct exporter *exporter, struct error *error)
{
    tell_new_warnings(exporter, NULL, NULL);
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
    struct exporter exporter = {.rows_wanted = options->count};
    if (!prepare_for_signals(&exporter, options->replay != NULL, error) ||
        !output_open(&exporter.output, options->rows.format, options->rows.output, stdout, error))
        return false;
    /* `gpuprof top | head` ends quietly, as other filters do. */
    signal(SIGPIPE, SIG_DFL);
    exporter.output.live = true;
    struct row_sink *rows = &exporter.output.sink;
    exporter.write_row = rows->row;
    rows->row = pass_row;
    /* A live capture has no program, and to wait for its spans would hold back every row. */
    if (!options->replay)
        rows->wants = (struct sink_wants){.marks = rows->wants.marks & MARKS_OF_COUNTERS};
    struct output_file *file = &exporter.output.file;
    /* A collector knows one name, so an exporter that starts before the last has ended takes it. */
    file->overrides = exporter.output.format == &prometheus_format;
    bool succeeded = output_file_spares(file, options->replay, error) &&
                     capture_prepare_output(file, &options->capture, NULL, error) &&
                     feed_open(&exporter.feed, options, rows, error) &&
                     (options->replay || follow(&exporter, error));
    tell_new_warnings(&exporter, NULL, NULL);
    command_tell_place(file);
    output_close(&exporter.output);
    feed_close(&exporter.feed);
    return succeeded;
}
