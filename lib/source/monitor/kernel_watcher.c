#include "source/monitor/kernel_watcher.h"

#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "source/monitor/inputs.h"

struct kernel_watcher {
    struct watcher watcher;
    struct monitor_inputs inputs;
    int openings_fd; /* tells when anybody opens a node of the GPU; -1 leaves it to the sweep */
};

static struct kernel_watcher *self_of(const struct watcher *watcher)
{
    return CONTAINER_OF(watcher, struct kernel_watcher, watcher);
}

static bool search(struct watcher *watcher, struct error *error)
{
    struct kernel_watcher *self = self_of(watcher);
    for (struct inotify_event event; read(self->openings_fd, &event, sizeof event) > 0;)
        self->inputs.processes.node_was_opened = true;
    return process_table_refresh(&self->inputs.processes, clock_now_ns(), error);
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
    close(self_of(watcher)->openings_fd);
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
    self->openings_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    inotify_add_watch(self->openings_fd, device->render_node, IN_OPEN);
    inotify_add_watch(self->openings_fd, device->card_node, IN_OPEN);
    struct monitor_roots roots = {"/proc", "/sys", (uint32_t)getpid()};
    if (monitor_inputs_open(&self->inputs, device, roots, clock_now_ns(), error) &&
        monitor_inputs_read(&self->inputs, clock_now_ns(), error))
        return &self->watcher;
    close_watcher(&self->watcher);
    return NULL;
}
