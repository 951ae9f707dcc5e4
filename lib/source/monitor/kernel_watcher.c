#include "source/monitor/kernel_watcher.h"

#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "source/monitor/inputs.h"

enum { EXAMINATION_US = 100000 };

struct kernel_watcher {
    struct watcher watcher;
    struct monitor_inputs inputs;
    int node_events_fd; /* tells when anybody opens or closes a node of the GPU; may be -1 */
    struct warning no_power;
};

static struct kernel_watcher *self_of(const struct watcher *watcher)
{
    return CONTAINER_OF(watcher, struct kernel_watcher, watcher);
}

static void read_node_events(struct kernel_watcher *self)
{
    for (struct inotify_event event; read(self->node_events_fd, &event, sizeof event) > 0;) {
        if (event.mask & IN_CLOSE)
            self->inputs.gaps.closings++;
        else
            self->inputs.processes->node_was_opened = true;
    }
}

static bool search(struct watcher *watcher, struct error *error)
{
    read_node_events(self_of(watcher));
    return monitor_inputs_search(&self_of(watcher)->inputs, clock_now_ns(), error);
}

static void glance(struct watcher *watcher)
{
    monitor_inputs_glance(&self_of(watcher)->inputs, clock_now_ns());
}

static void tell_of_broken_power(struct kernel_watcher *self)
{
    if (self->watcher.warning || !self->inputs.gpu_energy.fault)
        return;
    struct input_check checks[MONITOR_INPUT_COUNT];
    monitor_inputs_check(&self->inputs, checks);
    self->no_power.id = WARN_NO_POWER;
    TEXT_SET(self->no_power.message, checks[INPUT_POWER].detail);
    self->watcher.warning = &self->no_power;
}

static bool look(struct watcher *watcher, struct error *error)
{
    struct kernel_watcher *self = self_of(watcher);
    read_node_events(self);
    if (!monitor_inputs_read(&self->inputs, clock_now_ns(), error))
        return false;
    tell_of_broken_power(self);
    return true;
}

static void close_watcher(struct watcher *watcher)
{
    monitor_inputs_close(&self_of(watcher)->inputs);
    close(self_of(watcher)->node_events_fd);
    free(self_of(watcher));
}

struct watcher *kernel_watcher_open(const struct monitor_request *request,
                                    struct process_table *processes,
                                    struct input_check checks[MONITOR_INPUT_COUNT],
                                    struct error *error)
{
    struct kernel_watcher *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fail_no_memory(error);
        return NULL;
    }
    self->watcher = (struct watcher){search, look, close_watcher, .reading = &self->inputs.reading,
                                     .glance = glance};
    self->node_events_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    inotify_add_watch(self->node_events_fd, request->device->render_node, IN_OPEN | IN_CLOSE);
    inotify_add_watch(self->node_events_fd, request->device->card_node, IN_OPEN | IN_CLOSE);
    monitor_inputs_open(&self->inputs, request, processes, "/sys");
    if (monitor_inputs_search(&self->inputs, clock_now_ns(), error) &&
        monitor_inputs_read(&self->inputs, clock_now_ns(), error)) {
        monitor_inputs_check(&self->inputs, checks);
        return &self->watcher;
    }
    close_watcher(&self->watcher);
    return NULL;
}

bool kernel_watcher_examine(struct watcher *watcher, struct input_check checks[MONITOR_INPUT_COUNT],
                            struct error *error)
{
    usleep(EXAMINATION_US);
    if (!look(watcher, error))
        return false;
    monitor_inputs_check(&self_of(watcher)->inputs, checks);
    return true;
}
