#include "gpuprof/top/export.h"

#include <signal.h>

#include "base/clock.h"
#include "base/unit.h"
#include "gpuprof/capture/outputs.h"
#include "gpuprof/capture/signals.h"
#include "gpuprof/top/roster.h"
#include "gpuprof/top/splice.h"
#include "output/formats.h"
#include "output/phrases.h"
#include "output/prometheus/prometheus.h"

#define WAIT_STEP_NS (250 * NS_PER_MS)

/*
 * Counts the rows on their way to the output, and tells of trouble as it happens. Live, it starts a
 * new capture when one has failed, or when that would have more of the GPUs.
 */
struct exporter {
    const struct top_options *options;
    struct output output;
    struct splice splice;
    __typeof__(((struct row_sink *)NULL)->row) write_row; /* the splice's own */
    struct feed feed;
    struct roster roster;
    uint64_t intervals_before; /* the capture in hand */
    bool has_row, has_last_row;
    int64_t written_ns; /* the end of the latest row */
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
    /* A capture that fails says why, and leaves no recording that could be cut off. */
    for (; told < exporter->told.count; told++)
        if (!exporter->splice.is_live || exporter->told.items[told].id != WARN_INCOMPLETE)
            feed_warn(&exporter->feed, &exporter->told.items[told]);
}

/* Those that have begun by then. */
static uint64_t intervals_in(const struct exporter *exporter, int64_t ns)
{
    return (uint64_t)((ns - 1) / exporter->options->rows.analysis.interval_ns + 1);
}

static bool is_count_reached(const struct exporter *exporter, uint64_t intervals)
{
    return exporter->options->count && intervals >= exporter->options->count;
}

static void follow_capture(struct exporter *exporter, const struct result *result,
                           const struct row *row)
{
    uint64_t number = exporter->intervals_before + intervals_in(exporter, row->end_ns);
    exporter->has_row = true;
    exporter->written_ns = result->zero_ns + row->end_ns;
    if (is_count_reached(exporter, number)) {
        exporter->has_last_row = true;
        capture_stop_at(exporter->feed.loop.capture, 0);
    }
    /* A capture that is ending for its return still tells that it went. */
    if (warnings_find(&result->warnings, WARN_GPU_GONE) &&
        !capture_is_stopping(exporter->feed.loop.capture))
        roster_lose(&exporter->roster, result->gpu.address);
    /* Not every format has a place for this, and the end may be a long way off. */
    if (row->losses.buffers)
        command_note("warning: counter reports were lost in row %llu%s%s: %s",
                     (unsigned long long)number, result->gpu_count ? " of " : "",
                     result->gpu_count ? result->gpu.address : "",
                     row->losses.pauses ? "the counters were off" : "the buffer overflowed");
}

static bool pass_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct exporter *exporter = CONTAINER_OF(sink, struct exporter, splice.sink);
    if (row->table != result->table)
        return exporter->write_row(sink, result, row, error);
    tell_new_warnings(exporter, result, row);
    if (exporter->feed.loop.capture)
        follow_capture(exporter, result, row);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &exporter->stops, &before);
    bool is_written = exporter->write_row(sink, result, row, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    command_tell_place(&exporter->output.file);
    return is_written;
}

static bool end_for_a_better_capture(struct capture_loop *loop, struct error *error)
{
    (void)error;
    struct exporter *exporter = CONTAINER_OF(loop, struct exporter, feed.loop);
    /* A capture that ends before its first row would end the run for want of data. */
    if (exporter->has_row && !capture_ended(loop->capture) && !capture_is_stopping(loop->capture) &&
        roster_can_gain(&exporter->roster))
        capture_stop_at(loop->capture, 0);
    return true;
}

/* A signal is acted on only between rows, so that it never cuts a line short. */
static bool follow(struct exporter *exporter, struct error *error)
{
    tell_new_warnings(exporter, NULL, NULL);
    exporter->feed.loop.tick = exporter->output.may_resume ? end_for_a_better_capture : NULL;
    /* What the command writes must not land between the rows. */
    static const int aside[] = {STDIN_FILENO, STDERR_FILENO, STDERR_FILENO};
    if (!exporter->output.path || exporter->output.file.descriptor == STDOUT_FILENO)
        exporter->feed.loop.streams = aside;
    bool finished = roster_call(&exporter->roster, exporter->feed.loop.capture, error) &&
                    feed_finish(&exporter->feed, error);
    tell_new_warnings(exporter, NULL, NULL);
    return finished;
}

static bool withdraw_absent(struct exporter *exporter, struct error *error)
{
    bool withdrawn = true;
    ARRAY_FOREACH (gpu, &exporter->roster.gpus)
        if (gpu->presence == GPU_ABSENT && exporter->output.format == &prometheus_format)
            withdrawn = withdrawn && prometheus_lose(&exporter->output, &gpu->device.gpu, error);
    return withdrawn;
}

/* Counters that open but do not work are no reason to go without the monitor. */
static bool reopen(struct exporter *exporter, struct error *why_not)
{
    struct top_options options = *exporter->options;
    options.capture = roster_options(&exporter->roster);
    options.count -= options.count ? exporter->intervals_before : 0;
    options.may_lack_metrics = true;
    for (struct source_options *sources = &options.capture.sources;; sources->no_oa = true) {
        if (feed_open(&exporter->feed, &options, &exporter->splice.sink, why_not))
            return true;
        feed_close(&exporter->feed);
        if (sources->no_oa || sources->no_monitor)
            return false;
    }
}

/*
 * Waits until another capture runs. It leaves none at a signal, or when the count is over, which is
 * a failure if a GPU's was the last thing to happen. `error` has that, unless `is_ready`.
 */
static bool await_capture(struct exporter *exporter, bool is_ready, struct error *error)
{
    struct capture_loop idle = {0};
    for (bool has_tried = false; !idle.outcome.interrupted; is_ready = false) {
        exporter->intervals_before =
            intervals_in(exporter, clock_now_ns() - exporter->splice.zero_ns);
        if (is_count_reached(exporter, exporter->intervals_before))
            return is_ready;
        has_tried |= clock_now_ns() >= exporter->roster.due_ns;
        if (is_ready || roster_can_gain(&exporter->roster)) {
            if (reopen(exporter, error)) {
                command_note("measuring %s anew, after a gap of %s", exporter->roster.present,
                             quantity_duration(clock_now_ns() -
                                               MAX(exporter->written_ns, exporter->splice.zero_ns))
                                 .text);
                return withdraw_absent(exporter, error);
            }
            roster_lose(&exporter->roster, NULL);
        }
        if ((has_tried && !withdraw_absent(exporter, error)) ||
            !loop_turn(&idle, WAIT_STEP_NS, error))
            return false;
    }
    return true;
}

/* The fault of a GPU may pass, unlike that of the user's request or of the output. */
static bool may_pass(const struct exporter *exporter, const struct error *error)
{
    return error->kind == ERROR_MEASURE && exporter->splice.has_begun &&
           !exporter->splice.has_failed && capture_ended(exporter->feed.loop.capture);
}

static bool follow_for_good(struct exporter *exporter, struct error *error)
{
    struct feed *feed = &exporter->feed;
    while (feed->loop.capture) {
        bool is_whole = follow(exporter, error);
        if (feed->loop.outcome.interrupted || exporter->has_last_row ||
            !exporter->output.may_resume || !(is_whole || may_pass(exporter, error)))
            return is_whole;
        if (!is_whole) {
            command_note("warning: %s", error->message);
            roster_lose(&exporter->roster, NULL);
        }
        struct analysis *ended = feed->analysis;
        feed->analysis = NULL;
        feed_close(feed);
        exporter->told.count = 0;
        exporter->has_row = false;
        if (!splice_resume(&exporter->splice, ended, error) ||
            !await_capture(exporter, is_whole, error))
            return false;
    }
    return true;
}

/* After a GPU's failure too, the rows that came before it are whole. */
static bool run_live(struct exporter *exporter, struct error *error)
{
    struct error later_error;
    bool followed = follow_for_good(exporter, error);
    bool has_rows = exporter->splice.has_begun && !exporter->splice.has_failed;
    return (!exporter->output.may_resume || !has_rows ||
            output_conclude(&exporter->output, followed ? error : &later_error)) &&
           followed;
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

bool export_rows(const struct top_options *options, int *status, struct error *error)
{
    struct exporter exporter = {options, .roster = {.options = &options->capture}};
    struct output *output = &exporter.output;
    if (!prepare_for_signals(&exporter, options->replay != NULL, error) ||
        !output_open(output, options->rows.format, options->rows.output, stdout, error))
        return false;
    /* `gpuprof top | head` ends quietly, as other filters do, unless it has a command to end. */
    if (!options->command)
        signal(SIGPIPE, SIG_DFL);
    output->live = true;
    output->may_resume = !options->replay && !options->command && output_can_resume(output);
    splice_open(&exporter.splice, output, !options->replay);
    exporter.roster.is_fixed = splice_keeps_columns(&exporter.splice);
    struct row_sink *rows = &exporter.splice.sink;
    exporter.write_row = rows->row;
    rows->row = pass_row;
    struct output_file *file = &output->file;
    /* A collector knows one name, so an exporter that starts before the last has ended takes it. */
    file->overrides = output->format == &prometheus_format;
    bool succeeded = output_file_spares(file, options->replay, error) &&
                     capture_prepare_output(file, &options->capture, options->command, error) &&
                     feed_open(&exporter.feed, options, rows, error) &&
                     (options->replay || run_live(&exporter, error));
    *status = exporter.feed.loop.outcome.status;
    tell_new_warnings(&exporter, NULL, NULL);
    command_tell_place(file);
    output_close(output);
    feed_close(&exporter.feed);
    splice_close(&exporter.splice);
    roster_free(&exporter.roster);
    return succeeded;
}
