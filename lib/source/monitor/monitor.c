#include "source/monitor/monitor.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "source/monitor/kernel_watcher.h"
#include "source/vendors.h"

enum { LAGS_FOR_A_FAIR_FIGURE = 10 };

/* Its multiples, less their whole part, spread more evenly than those of any other number. */
#define GOLDEN_RATIO 1.618033988749895

struct shared_processes {
    size_t users;
    struct process_table table;
};

struct monitor {
    struct source source;
    int64_t period_ns, started_ns, reading_due_ns;
    double glance_place; /* within a period, from 0 to 1 */
    struct shared_processes *processes;
    struct watcher *watcher;
    char card_sysfs[DEVICE_PATH_SIZE]; /* "" when the GPU has none */
    bool is_gone, has_warned;
};

static struct monitor *monitor_of(struct source *source)
{
    return CONTAINER_OF(source, struct monitor, source);
}

/* Frames have a steady rate too, so glances a period apart would meet one part of the frame. */
static void plan_period(struct monitor *monitor, int64_t start_ns)
{
    monitor->reading_due_ns = start_ns + monitor->period_ns;
    monitor->glance_place = fmod(monitor->glance_place + GOLDEN_RATIO, 1);
    double part = monitor->watcher->glance ? monitor->glance_place : 1;
    monitor->source.due_ns = start_ns + (int64_t)(part * (double)monitor->period_ns);
}

static bool start(struct source *source, struct record_sink *sink, struct error *error)
{
    (void)sink;
    struct monitor *monitor = monitor_of(source);
    /* Time zero has passed, so no search for clients may delay this mark. */
    if (!monitor->watcher->look(monitor->watcher, error))
        return false;
    monitor->started_ns = monitor->watcher->reading->end_ns;
    plan_period(monitor, monitor->started_ns);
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

static bool write_reading(struct source *source, bool is_last, struct record_sink *sink,
                          struct error *error)
{
    struct monitor *monitor = monitor_of(source);
    struct watcher *watcher = monitor->watcher;
    /* The search for clients may take a while, so the reading is dated after it. */
    if ((watcher->search && !watcher->search(watcher, error)) || !watcher->look(watcher, error) ||
        (is_last && watcher->conclude && !watcher->conclude(watcher, error)) ||
        !notice_removal(monitor, sink, error) || !pass_on_warning(monitor, sink, error))
        return false;
    /* A GPU that is gone has no clients, which would pass for idleness. */
    const struct reading unknown = {.start_ns = watcher->reading->start_ns,
                                    .end_ns = watcher->reading->end_ns};
    return record_write_reading(sink, monitor->is_gone ? &unknown : watcher->reading, error);
}

static bool drain(struct source *source, struct record_sink *sink, struct error *error)
{
    struct monitor *monitor = monitor_of(source);
    int64_t now_ns = clock_now_ns(), late_ns = now_ns - monitor->reading_due_ns;
    if (now_ns < source->due_ns)
        return true;
    if (late_ns < 0) {
        monitor->watcher->glance(monitor->watcher);
        source->due_ns = monitor->reading_due_ns;
        return true;
    }
    /* After a stall one long reading covers it, and the next ones keep to the grid. */
    plan_period(monitor, now_ns - late_ns % monitor->period_ns);
    return write_reading(source, false, sink, error);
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
    return write_reading(source, true, sink, error) &&
           (!is_short || record_write_warning(sink, &rough, error));
}

static void close_monitor(struct source *source)
{
    struct monitor *monitor = monitor_of(source);
    if (monitor->watcher)
        monitor->watcher->close(monitor->watcher);
    if (monitor->processes && --monitor->processes->users == 0) {
        process_table_free(&monitor->processes->table);
        free(monitor->processes);
    }
    free(monitor);
}

static const struct source_ops monitor_ops = {start, drain, finish, .close = close_monitor};

static struct shared_processes *share_processes(struct source *beside)
{
    struct shared_processes *shared =
        beside ? monitor_of(beside)->processes : calloc(1, sizeof *shared);
    if (shared && shared->users++ == 0)
        shared->table = (struct process_table){.proc = "/proc", .own_pid = (uint32_t)getpid()};
    return shared;
}

/* NULL when the kernel's files tell of this GPU. */
static watcher_opener *vendors_opener(const struct gpu *gpu)
{
    const struct vendor *vendor = vendor_of(gpu->vendor_id);
    bool has_own = vendor->open_watcher && strcmp(gpu->driver, vendor->watched_driver) == 0;
    return has_own ? vendor->open_watcher : NULL;
}

static struct monitor *open_monitor(const struct monitor_request *request,
                                    struct input_check checks[MONITOR_INPUT_COUNT],
                                    struct error *error)
{
    struct monitor *monitor = malloc(sizeof *monitor);
    if (!monitor) {
        (void)fail_no_memory(error);
        return NULL;
    }
    *monitor = (struct monitor){.source = {&monitor_ops, -1, NEVER_DUE},
                                .period_ns = request->period_ns,
                                .processes = share_processes(request->beside)};
    TEXT_SET(monitor->card_sysfs, request->device->card_sysfs);
    watcher_opener *open_own = vendors_opener(&request->device->gpu);
    if (!monitor->processes)
        (void)fail_no_memory(error);
    else if (open_own)
        monitor->watcher = open_own(request->device, checks, error);
    else
        monitor->watcher = kernel_watcher_open(request, &monitor->processes->table, checks, error);
    if (monitor->watcher)
        return monitor;
    close_monitor(&monitor->source);
    return NULL;
}

struct source *monitor_open(const struct monitor_request *request, struct warnings *missing,
                            struct error *error)
{
    struct input_check checks[MONITOR_INPUT_COUNT];
    struct monitor *monitor = open_monitor(request, checks, error);
    if (!monitor)
        return NULL;
    monitor_checks_missing(checks, missing);
    return &monitor->source;
}

bool monitor_check(const struct device *device, struct input_check checks[MONITOR_INPUT_COUNT],
                   struct error *error)
{
    struct monitor *monitor =
        open_monitor(&(struct monitor_request){device, .may_keep_awake = true}, checks, error);
    if (!monitor)
        return false;
    bool checked =
        vendors_opener(&device->gpu) || kernel_watcher_examine(monitor->watcher, checks, error);
    close_monitor(&monitor->source);
    return checked;
}
