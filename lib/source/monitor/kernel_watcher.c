#include "source/monitor/kernel_watcher.h"

#include <unistd.h>

#include "base/clock.h"
#include "source/monitor/inputs.h"

struct kernel_watcher {
    struct watcher watcher;
    struct monitor_inputs inputs;
};

static struct kernel_watcher *self_of(const struct watcher *watcher)
{
    return CONTAINER_OF(watcher, struct kernel_watcher, watcher);
}

static bool search(struct watcher *watcher, struct error *error)
{
    return process_table_refresh(&self_of(watcher)->inputs.processes, clock_now_ns(), error);
}

static bool look(struct watcher *watcher, struct error *error)
{
    struct monitor_inputs *inputs = &self_of(watcher)->inputs;
    bool read = monitor_inputs_read(inputs, clock_now_ns(), error);
    watcher->rest_until_ns = inputs->doze.rest_until_ns;
    return read;
}

static void check(const struct watcher *watcher, struct input_check checks[MONITOR_INPUT_COUNT])
{
    monitor_inputs_check(&self_of(watcher)->inputs, checks);
}

static void close_watcher(struct watcher *watcher)
{
    monitor_inputs_close(&self_of(watcher)->inputs);
    free(self_of(watcher));
}

struct watcher *kernel_watcher_open(const struct device *device, struct error *error)
{
    struct kernel_watcher *self = malloc(sizeof *self);
    if (!self) {
        (void)fail_no_memory(error);
        return NULL;
    }
    self->watcher =
        (struct watcher){search, look, check, close_watcher, .reading = &self->inputs.reading};
    struct monitor_roots roots = {"/proc", "/sys", (uint32_t)getpid()};
    if (monitor_inputs_open(&self->inputs, device, roots, clock_now_ns(), error) &&
        monitor_inputs_read(&self->inputs, clock_now_ns(), error))
        return &self->watcher;
    close_watcher(&self->watcher);
    return NULL;
}
