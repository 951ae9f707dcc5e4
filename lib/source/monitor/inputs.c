#include "source/monitor/inputs.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"

/*
 * A client of our own names the engine classes even when the GPU has no other, and dates the clock
 * that the first cycles of a newcomer are measured against.
 */
static void learn_classes(struct monitor_inputs *inputs, struct monitor_roots roots, int64_t now_ns)
{
    int fd = open(inputs->device.render_node, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    struct fdinfo info;
    if (fdinfo_read(&info, roots.proc, roots.own_pid, fd))
        engine_classes_learn(&inputs->clients.classes, &info, now_ns);
    close(fd);
}

bool monitor_inputs_open(struct monitor_inputs *inputs, const struct device *device,
                         struct monitor_roots roots, int64_t now_ns, struct error *error)
{
    *inputs = (struct monitor_inputs){
        .device = *device,
        .processes = {.proc = roots.proc, .own_pid = roots.own_pid},
        .clients = {.device = &inputs->device},
    };
    learn_classes(inputs, roots, now_ns);
    pmu_open(&inputs->pmu, roots.sys, &device->gpu, &inputs->clients.classes);
    sensors_find(&inputs->sensors, device->card_sysfs);
    energy_open_gpu(&inputs->gpu_energy, roots.sys, device);
    energy_open_package(&inputs->package_energy, roots.sys, device);
    return process_table_refresh(&inputs->processes, now_ns, error);
}

/* Any file of a sleeping card would wake it. RAPL's are the processor's. */
static void read_card(struct monitor_inputs *inputs, bool is_asleep)
{
    struct reading *reading = &inputs->reading;
    if (is_asleep && !gpu_is_integrated(&inputs->device.gpu))
        inputs->gpu_energy.last = value_unknown();
    else
        reading->gauges[GAUGE_GPU_ENERGY] = energy_read(&inputs->gpu_energy);
    if (is_asleep)
        reading->gauges[GAUGE_FREQUENCY] = value_integer(0);
    else
        sensors_read(&inputs->sensors, reading);
}

bool monitor_inputs_read(struct monitor_inputs *inputs, int64_t now_ns, struct error *error)
{
    struct reading *reading = &inputs->reading;
    *reading = (struct reading){
        .start_ns = reading->end_ns ? reading->end_ns : now_ns,
        .end_ns = now_ns,
        .processes = reading->processes,
    };
    reading->gauges[GAUGE_PACKAGE_ENERGY] = energy_read(&inputs->package_energy);
    /* Before fdinfo, since reading that wakes an xe GPU and so raises its frequency. */
    bool is_asleep = doze_card_is_asleep(&inputs->device);
    read_card(inputs, is_asleep);
    if (!client_table_read(&inputs->clients, &inputs->processes, reading, error))
        return false;
    pmu_read(&inputs->pmu, reading);
    bool is_unused =
        !inputs->clients.clients.count && value_as_real(reading->gauges[GAUGE_FREQUENCY]) == 0;
    doze_note(&inputs->doze, &inputs->device, is_unused && !is_asleep, now_ns);
    return true;
}

void monitor_inputs_close(struct monitor_inputs *inputs)
{
    process_table_free(&inputs->processes);
    array_free(&inputs->clients.clients);
    pmu_close(&inputs->pmu);
    energy_close(&inputs->gpu_energy);
    energy_close(&inputs->package_energy);
    array_free(&inputs->reading.processes);
}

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

static void close_watcher(struct watcher *watcher)
{
    monitor_inputs_close(&self_of(watcher)->inputs);
    close(self_of(watcher)->openings_fd);
    free(self_of(watcher));
}

struct watcher *kernel_watcher_open(const struct device *device,
                                    struct input_check checks[MONITOR_INPUT_COUNT],
                                    struct error *error)
{
    struct kernel_watcher *self = malloc(sizeof *self);
    if (!self) {
        (void)fail_no_memory(error);
        return NULL;
    }
    self->watcher = (struct watcher){search, look, close_watcher, .reading = &self->inputs.reading};
    self->openings_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    inotify_add_watch(self->openings_fd, device->render_node, IN_OPEN);
    inotify_add_watch(self->openings_fd, device->card_node, IN_OPEN);
    struct monitor_roots roots = {"/proc", "/sys", (uint32_t)getpid()};
    if (monitor_inputs_open(&self->inputs, device, roots, clock_now_ns(), error) &&
        monitor_inputs_read(&self->inputs, clock_now_ns(), error)) {
        monitor_inputs_check(&self->inputs, checks);
        return &self->watcher;
    }
    close_watcher(&self->watcher);
    return NULL;
}
