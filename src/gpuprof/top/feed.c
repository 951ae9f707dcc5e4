#include "gpuprof/top/feed.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "counters/layout.h"
#include "gpuprof/capture/signals.h"
#include "gpuprof/recording_input.h"

#define PERIOD_MIN_NS NS_PER_MS
#define PERIOD_MAX_NS (10 * NS_PER_MS)
#define READING_PERIOD_MAX_NS NS_PER_S
#define PUMP_PERIOD_MAX_NS (500 * NS_PER_MS)
/* By this long after its end, all the records of a row are usually queued. */
#define ROW_DELAY_NS (120 * NS_PER_MS)

enum { REPORTS_PER_ROW = 100, REPLAY_FRAMES = 240 };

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
static bool queue_lasts_between_pumps(const struct feed *feed)
{
    int64_t period_ns = capture_header(feed->capture)->period_ns;
    uint64_t reports = period_ns > 0 ? (uint64_t)(feed->pump_period_ns / period_ns) : 0;
    return 2 * reports * REPORT_SIZE_MAX <= capture_buffer_size(&feed->capture_options);
}

static bool open_live(struct feed *feed, const struct top_options *options, struct error *error)
{
    feed->capture_options = options->capture;
    feed->capture_options.sources.counters_optional = true;
    choose_periods(&feed->capture_options.sources, options->rows.analysis.interval_ns);
    feed->capture = capture_open(&feed->capture_options, NULL, error);
    if (!feed->capture || !capture_start(feed->capture, error))
        return false;
    feed->pump_period_ns = part_of(options->rows.analysis.interval_ns, PUMP_PERIOD_MAX_NS);
    feed->pump_due_ns = clock_now_ns() + ROW_DELAY_NS % feed->pump_period_ns;
    feed->pumps_at_once = !queue_lasts_between_pumps(feed);
    return true;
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

/* Waking for every batch of reports would cost more than the rest of top: hence a timetable. */
static bool pump_when_due(struct feed *feed, struct error *error)
{
    int64_t late_ns = clock_now_ns() - feed->pump_due_ns;
    if (late_ns < 0 && !feed->pumps_at_once)
        return true;
    if (late_ns >= 0)
        feed->pump_due_ns += (late_ns / feed->pump_period_ns + 1) * feed->pump_period_ns;
    return capture_pump(feed->capture, analysis_sink(feed->analysis), error);
}

bool feed_wait(struct feed *feed, int input, int64_t timeout_ns, struct feed_events *events,
               struct error *error)
{
    enum { SIGNALS, INPUT, RECORDS };
    struct pollfd watched[] = {
        [SIGNALS] = {.fd = signals_fd(), .events = POLLIN},
        [INPUT] = {.fd = input, .events = POLLIN},
        [RECORDS] = {.fd = feed->pumps_at_once ? capture_fd(feed->capture) : -1, .events = POLLIN},
    };
    if (feed->capture)
        timeout_ns = MIN(timeout_ns, MAX(feed->pump_due_ns - clock_now_ns(), 0));
    struct timespec timeout = timespec_from_ns(timeout_ns);
    if (ppoll(watched, LENGTH(watched), &timeout, NULL) < 0 && errno != EINTR)
        return fail_measure(error, "cannot wait for the GPU: %m");
    *events = (struct feed_events){
        .stop = watched[SIGNALS].revents ? signals_take().stop : 0,
        .has_hung_up = watched[INPUT].revents & (POLLHUP | POLLERR),
    };
    return !feed->capture || pump_when_due(feed, error);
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

void feed_warn(const struct feed *feed, const struct warning *warning)
{
    (feed->capture ? command_warn_of_capture : command_warn)(warning);
}

void feed_close(struct feed *feed)
{
    capture_close(feed->capture);
    analysis_free(feed->analysis);
    *feed = (struct feed){0};
}
