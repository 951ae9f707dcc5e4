#include "source/monitor/monitor.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "source/vendors.h"

enum { LAGS_FOR_A_FAIR_FIGURE = 10 };

struct monitor {
    struct source source;
    int64_t period_ns, started_ns;
    struct watcher *watcher;
    char card_sysfs[DEVICE_PATH_SIZE]; /* "" when the GPU has none */
    bool is_gone, has_warned;
};

static struct monitor *monitor_of(struct source *source)
{
    return CONTAINER_OF(source, struct monitor, source);
}

static bool start(struct source *source, struct record_sink *sink, struct error *error)
{
    (void)sink;
    struct monitor *monitor = monitor_of(source);
    /* Time zero has passed, so no search for clients may delay this mark. */
    if (!monitor->watcher->look(monitor->watcher, error))
        return false;
    monitor->started_ns = monitor->watcher->reading->end_ns;
    source->due_ns = monitor->started_ns + monitor->period_ns;
    return true;
}

static bool notice_removal(struct monitor *monitor, struct record_sink *sink, struct error *error)
{
    static const struct warning gone = {
        .id = WARN_GPU_GONE,
        .message = "the GPU was removed or unbound, so its readings are unknown from then on; see "
                   "why with: sudo dmesg"};
    bool is_removed = *monitor->card_sysfs && access(monitor->card_sysfs, F_OK) != 0;
    if (monitor->is_gone || !(is_removed || monitor->watcher->is_gone))
        return true;
    monitor->is_gone = true;
    return record_write_warning(sink, &gone, error);
}

static bool pass_on_warning(struct monitor *monitor, struct record_sink *sink, struct error *error)
{
    if (monitor->has_warned || !monitor->watcher->warning)
        return true;
    monitor->has_warned = true;
    return record_write_warning(sink, monitor->watcher->warning, error);
}

static bool write_reading(struct source *source, struct record_sink *sink, struct error *error)
{
    struct monitor *monitor = monitor_of(source);
    struct watcher *watcher = monitor->watcher;
    /* The search for clients may take a while, so the reading is dated after it. */
    if ((watcher->search && !watcher->search(watcher, error)) || !watcher->look(watcher, error) ||
        !notice_removal(monitor, sink, error) || !pass_on_warning(monitor, sink, error))
        return false;
    /* A GPU that is gone has no clients, which would pass for idleness. */
    const struct reading unknown = {.start_ns = watcher->reading->start_ns,
                                    .end_ns = watcher->reading->end_ns};
    return record_write_reading(sink, monitor->is_gone ? &unknown : watcher->reading, error);
}

static bool drain(struct source *source, struct record_sink *sink, struct error *error)
{
    int64_t period_ns = monitor_of(source)->period_ns, late_ns = clock_now_ns() - source->due_ns;
    if (late_ns < 0)
        return true;
    /* After a stall one long reading covers it, and the next ones keep to the grid. */
    source->due_ns += (late_ns / period_ns + 1) * period_ns;
    return clock_now_ns() < monitor_of(source)->watcher->rest_until_ns ||
           write_reading(source, sink, error);
}

static bool finish(struct source *source, struct record_sink *sink, struct error *error)
{
    static const struct warning rough = {.id = WARN_ROUGH_READINGS,
                                         .message =
                                             "the driver's readings lag, so engine use, power and "
                                             "energy are rough for so short a run; "
                                             "go by GpuUtilization, or measure for some seconds"};
    const struct monitor *monitor = monitor_of(source);
    bool is_short =
        clock_now_ns() - monitor->started_ns < LAGS_FOR_A_FAIR_FIGURE * monitor->watcher->lag_ns;
    return write_reading(source, sink, error) &&
           (!is_short || record_write_warning(sink, &rough, error));
}

static void close_monitor(struct source *source)
{
    struct monitor *monitor = monitor_of(source);
    monitor->watcher->close(monitor->watcher);
    free(monitor);
}

static const struct source_ops monitor_ops = {start, drain, finish, .close = close_monitor};

static struct watcher *open_watcher(const struct device *device,
                                    struct input_check checks[MONITOR_INPUT_COUNT],
                                    struct error *error)
{
    const struct vendor *vendor = vendor_of(device->gpu.vendor_id);
    bool has_own = vendor->open_watcher && strcmp(device->gpu.driver, vendor->watched_driver) == 0;
    return (has_own ? vendor->open_watcher : kernel_watcher_open)(device, checks, error);
}

struct source *monitor_open(const struct device *device, int64_t period_ns,
                            struct warnings *missing, struct error *error)
{
    struct input_check checks[MONITOR_INPUT_COUNT];
    struct watcher *watcher = open_watcher(device, checks, error);
    if (!watcher)
        return NULL;
    struct monitor *monitor = malloc(sizeof *monitor);
    if (!monitor) {
        watcher->close(watcher);
        (void)fail_no_memory(error);
        return NULL;
    }
    *monitor = (struct monitor){
        .source = {&monitor_ops, -1, NEVER_DUE}, .period_ns = period_ns, .watcher = watcher};
    TEXT_SET(monitor->card_sysfs, device->card_sysfs);
    monitor_checks_missing(checks, missing);
    return &monitor->source;
}

bool monitor_check(const struct device *device, struct input_check checks[MONITOR_INPUT_COUNT],
                   struct error *error)
{
    struct watcher *watcher = open_watcher(device, checks, error);
    if (watcher)
        watcher->close(watcher);
    return watcher != NULL;
}
