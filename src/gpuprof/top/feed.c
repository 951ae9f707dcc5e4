#include "gpuprof/top/feed.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "gpuprof/capture/signals.h"
#include "gpuprof/recording_input.h"

#define PERIOD_MIN_NS NS_PER_MS
#define PERIOD_MAX_NS (10 * NS_PER_MS)
#define READING_PERIOD_MAX_NS NS_PER_S

enum { REPORTS_PER_ROW = 100, REPLAY_FRAMES = 240 };

/* Rows need far fewer reports than a recording does, and fewer cost less. */
static void choose_periods(struct source_options *sources, int64_t interval_ns)
{
    if (!sources->period_ns)
        sources->period_ns = MIN(MAX(interval_ns / REPORTS_PER_ROW, PERIOD_MIN_NS), PERIOD_MAX_NS);
    int64_t readings_per_row = (interval_ns - 1) / READING_PERIOD_MAX_NS + 1;
    sources->reading_period_ns = (interval_ns - 1) / readings_per_row + 1;
}

static bool open_live(struct feed *feed, const struct top_options *options, struct error *error)
{
    feed->capture_options = options->capture;
    feed->capture_options.sources.counters_optional = true;
    choose_periods(&feed->capture_options.sources, options->rows.analysis.interval_ns);
    feed->capture = capture_open(&feed->capture_options, NULL, error);
    return feed->capture && capture_start(feed->capture, error);
}

static bool read_recording(struct feed *feed, const char *path, struct error *error)
{
    int fd = recording_open(path, error);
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
    analysis.windows_max = analysis.interval_ns ? 0 : REPLAY_FRAMES;
    if (__builtin_mul_overflow(options->count, analysis.interval_ns, &analysis.to_ns))
        analysis.to_ns = 0;
    *feed = (struct feed){.analysis = analysis_new(&analysis, rows, error)};
    if (!feed->analysis)
        return false;
    return options->replay ? read_recording(feed, options->replay, error)
                           : open_live(feed, options, error);
}

bool feed_wait(struct feed *feed, int input, int timeout_ms, struct feed_events *events,
               struct error *error)
{
    enum { SIGNALS, INPUT, RECORDS };
    struct pollfd watched[] = {
        [SIGNALS] = {.fd = signals_fd(), .events = POLLIN},
        [INPUT] = {.fd = input, .events = POLLIN},
        [RECORDS] = {.fd = feed->capture ? capture_fd(feed->capture) : -1, .events = POLLIN},
    };
    if (poll(watched, LENGTH(watched), timeout_ms) < 0 && errno != EINTR)
        return fail_measure(error, "cannot wait for the GPU: %s", strerror(errno));
    *events = (struct feed_events){
        .stop = watched[SIGNALS].revents ? signals_take().stop : 0,
        .has_hung_up = watched[INPUT].revents & (POLLHUP | POLLERR),
    };
    return !watched[RECORDS].revents ||
           capture_pump(feed->capture, analysis_sink(feed->analysis), error);
}

bool feed_finish(struct feed *feed, struct error *error)
{
    return capture_finish(feed->capture, analysis_sink(feed->analysis), error) &&
           analysis_finish(feed->analysis, error);
}

void feed_warnings(const struct feed *feed, struct warnings *warnings)
{
    if (feed->capture)
        warnings_add_all(warnings, capture_warnings(feed->capture));
    if (feed->analysis)
        warnings_add_all(warnings, &analysis_result(feed->analysis)->warnings);
}

void feed_close(struct feed *feed)
{
    capture_close(feed->capture);
    analysis_free(feed->analysis);
    *feed = (struct feed){0};
}
