#include "gpuprof/top/feed.h"

#include <unistd.h>

#include "base/clock.h"
#include "counters/layout.h"

#define PERIOD_MIN_NS NS_PER_MS
#define PERIOD_MAX_NS (10 * NS_PER_MS)
#define READING_PERIOD_MAX_NS NS_PER_S
#define PUMP_PERIOD_MAX_NS (500 * NS_PER_MS)
/* By this long after its end, all the records of a row are usually queued. */
#define ROW_DELAY_NS (120 * NS_PER_MS)

enum { REPORTS_PER_ROW = 100 };

/* The longest whole part of an interval that is no longer than `limit_ns`. */
static int64_t part_of(int64_t interval_ns, int64_t limit_ns)
{
    int64_t parts = (interval_ns - 1) / limit_ns + 1;
    return (interval_ns - 1) / parts + 1;
}

/* Rows need far fewer reports than a recording does, and fewer cost less. */
static void choose_periods(struct source_options *sources, int64_t interval_ns)
{
    if (!sources->period_ns)
        sources->period_ns = MIN(MAX(interval_ns / REPORTS_PER_ROW, PERIOD_MIN_NS), PERIOD_MAX_NS);
    sources->reading_period_ns = part_of(interval_ns, READING_PERIOD_MAX_NS);
}

/* With as much again to spare, for a pump that comes late. */
static bool queue_lasts(const struct feed *feed, int64_t pump_period_ns)
{
    uint64_t reports = 0;
    for (size_t gpu = 0; gpu < capture_gpu_count(feed->loop.capture); gpu++) {
        int64_t period_ns = capture_header_of(feed->loop.capture, gpu)->streams->period_ns;
        reports += period_ns > 0 ? (uint64_t)(pump_period_ns / period_ns) : 0;
    }
    return 2 * reports * REPORT_SIZE_MAX <= capture_buffer_size(&feed->capture_options);
}

static bool open_live(struct feed *feed, const struct top_options *options, struct error *error)
{
    feed->capture_options = options->capture;
    feed->capture_options.sources.counters_optional = true;
    feed->capture_options.sources.needs_gpu = true;
    choose_periods(&feed->capture_options.sources, options->rows.analysis.interval_ns);
    feed->loop.capture = capture_open(&feed->capture_options, options->command, error);
    if (!feed->loop.capture || !capture_start(feed->loop.capture, error))
        return false;
    feed->loop.sink = analysis_sink(feed->analysis);
    /* Waking for every batch of reports would cost more than the rest of top. */
    int64_t pump_period_ns = part_of(options->rows.analysis.interval_ns, PUMP_PERIOD_MAX_NS);
    feed->loop.pump_period_ns = queue_lasts(feed, pump_period_ns) ? pump_period_ns : 0;
    feed->loop.pump_due_ns = clock_now_ns() + ROW_DELAY_NS % pump_period_ns;
    return true;
}

static bool read_recording(struct feed *feed, const char *path, struct error *error)
{
    int fd = command_open_input(path, error);
    if (fd < 0)
        return false;
    bool is_read = analysis_read(feed->analysis, fd, NULL, error);
    close(fd);
    return is_read || fail_within(error, "%s", path);
}

bool feed_open(struct feed *feed, const struct top_options *options, struct row_sink *rows,
               struct error *error)
{
    struct analysis_options analysis =
        report_options_analysis(&options->rows, &options->capture.sources.definitions);
    if (options->replay)
        analysis.device = options->capture.sources.definitions.device;
    if (__builtin_mul_overflow(options->count, analysis.interval_ns, &analysis.to_ns))
        analysis.to_ns = 0;
    analysis.metrics.is_lenient |= options->may_lack_metrics;
    *feed = (struct feed){.analysis = analysis_new(&analysis, rows, error)};
    if (!feed->analysis)
        return false;
    return options->replay ? read_recording(feed, options->replay, error)
                           : open_live(feed, options, error);
}

bool feed_finish(struct feed *feed, struct error *error)
{
    bool captured = loop_run(&feed->loop, error);
    /* When the GPU is lost, what came before is whole: its rows go out, and a document is closed.
     */
    struct error later_error;
    return capture_ended(feed->loop.capture) &&
           analysis_finish(feed->analysis, captured ? error : &later_error) && captured;
}

void feed_warnings(const struct feed *feed, struct warnings *warnings)
{
    if (feed->loop.capture)
        warnings_add_all(warnings, capture_warnings(feed->loop.capture));
    if (feed->analysis)
        warnings_add_all(warnings, analysis_warnings(feed->analysis));
}

void feed_warn(const struct feed *feed, const struct warning *warning)
{
    (feed->loop.capture ? command_warn_of_capture : command_warn)(warning);
}

void feed_close(struct feed *feed)
{
    capture_close(feed->loop.capture);
    analysis_free(feed->analysis);
    *feed = (struct feed){0};
}
