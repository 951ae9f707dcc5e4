#include "source/monitor/monitor.h"

#include <unistd.h>

#include "base/clock.h"
#include "source/monitor/inputs.h"

struct monitor {
    struct source source;
    int64_t period_ns;
    struct monitor_inputs inputs;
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
    if (!monitor_inputs_read(&monitor->inputs, clock_now_ns(), error))
        return false;
    source->due_ns = monitor->inputs.reading.end_ns + monitor->period_ns;
    return true;
}

static bool write_reading(struct source *source, struct record_sink *sink, struct error *error)
{
    struct monitor_inputs *inputs = &monitor_of(source)->inputs;
    /* The search for clients may take a while, so the reading is dated after it. */
    return process_table_refresh(&inputs->processes, clock_now_ns(), error) &&
           monitor_inputs_read(inputs, clock_now_ns(), error) &&
           record_write_reading(sink, &inputs->reading, error);
}

static bool drain(struct source *source, struct record_sink *sink, struct error *error)
{
    int64_t period_ns = monitor_of(source)->period_ns, late_ns = clock_now_ns() - source->due_ns;
    if (late_ns < 0)
        return true;
    /* After a stall one long reading covers it, and the next ones keep to the grid. */
    source->due_ns += (late_ns / period_ns + 1) * period_ns;
    return write_reading(source, sink, error);
}

static void close_monitor(struct source *source)
{
    monitor_inputs_close(&monitor_of(source)->inputs);
    free(monitor_of(source));
}

static const struct source_ops monitor_ops = {start, drain, write_reading, close_monitor};

struct source *monitor_open(const struct device *device, int64_t period_ns,
                            struct warnings *missing, struct error *error)
{
    struct monitor *monitor = malloc(sizeof *monitor);
    if (!monitor) {
        (void)fail_no_memory(error);
        return NULL;
    }
    monitor->source = (struct source){.ops = &monitor_ops, .fd = -1, .due_ns = NEVER_DUE};
    monitor->period_ns = period_ns;
    struct monitor_roots roots = {"/proc", "/sys", (uint32_t)getpid()};
    if (!monitor_inputs_open(&monitor->inputs, device, roots, clock_now_ns(), error) ||
        !monitor_inputs_read(&monitor->inputs, clock_now_ns(), error)) {
        close_monitor(&monitor->source);
        return NULL;
    }
    monitor_inputs_missing(&monitor->inputs, missing);
    return &monitor->source;
}

bool monitor_check(const struct device *device, struct input_check checks[MONITOR_INPUT_COUNT],
                   struct error *error)
{
    struct warnings missing = {0};
    struct source *source = monitor_open(device, NS_PER_S, &missing, error);
    if (!source)
        return false;
    monitor_inputs_check(&monitor_of(source)->inputs, checks);
    close_monitor(source);
    return true;
}
