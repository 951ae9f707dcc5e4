/* The device monitor's view of a GPU with NVIDIA's driver. */
#include <stdio.h>

#include "base/clock.h"
#include "source/nvidia/lag.h"
#include "source/nvidia/nvidia.h"
#include "source/nvidia/sensors.h"
#include "source/nvidia/work.h"

struct nvml_watcher {
    struct watcher watcher;
    struct device device;
    bool was_opened;      /* not while the GPU sleeps, since NVML would wake it */
    struct error failure; /* of that */
    struct nvml_sensors sensors;
    struct nvml_work work;
    struct nvml_lag lag;
    struct reading reading;
};

static struct nvml_watcher *self_of(const struct watcher *watcher)
{
    return CONTAINER_OF(watcher, struct nvml_watcher, watcher);
}

static void open_nvml(struct nvml_watcher *self)
{
    nvml_device handle = NULL;
    self->sensors.nvml = self->work.nvml =
        nvml_open(self->device.gpu.address, &handle, &self->failure);
    self->sensors.device = self->work.device = handle;
    self->was_opened = true;
}

static bool look(struct watcher *watcher, struct error *error)
{
    static const struct warning unlisted = {
        .id = WARN_UNLISTED_WORK,
        .message = "the GPU was much busier than the processes that its driver lists, so the "
                   "figures, which are device-wide, include the work of others: outside this "
                   "container, or too short-lived to be seen"};
    struct nvml_watcher *self = self_of(watcher);
    struct reading *reading = &self->reading;
    bool sleeps = device_sleeps(&self->device);
    if (!sleeps && !self->was_opened)
        open_nvml(self);
    *reading = (struct reading){
        .start_ns = reading->end_ns, .end_ns = clock_now_ns(), .processes = reading->processes};
    reading->gauges[GAUGE_ASLEEP] = value_real(sleeps ? 100 : 0);
    if (sleeps) {
        nvml_work_read_none(reading);
        self->sensors.meter = (struct nvml_meter){0};
        nvml_lag_free(&self->lag);
    }
    if (sleeps || !self->sensors.nvml || watcher->is_gone)
        return true;
    watcher->is_gone = !nvml_sensors_read(&self->sensors, reading);
    if (!nvml_work_read(&self->work, reading, error))
        return false;
    watcher->warning = self->work.has_unlisted ? &unlisted : NULL;
    return nvml_lag_follow(&self->lag, reading) || fail_no_memory(error);
}

static bool conclude(struct watcher *watcher, struct error *error)
{
    struct nvml_watcher *self = self_of(watcher);
    return nvml_lag_conclude(&self->lag, &self->reading) || fail_no_memory(error);
}

static void check(const struct nvml_watcher *self, struct input_check checks[MONITOR_INPUT_COUNT])
{
    const struct value *gauges = self->reading.gauges;
    const bool works[MONITOR_INPUT_COUNT] = {
        [INPUT_ENGINES] = self->reading.engine_count > 0,
        [INPUT_PROCESSES] = self->work.lists_processes,
        [INPUT_FREQUENCY] = value_known(gauges[GAUGE_FREQUENCY]),
        [INPUT_THROTTLING] = value_known(gauges[GAUGE_THROTTLED]),
        [INPUT_POWER] = value_known(self->sensors.meter.last.watts),
        [INPUT_TEMPERATURE] = value_known(gauges[GAUGE_TEMPERATURE]),
    };
    for (size_t i = 0; i < MONITOR_INPUT_COUNT; i++) {
        checks[i] = (struct input_check){monitor_input_names[i], INPUT_WORKS, "from NVML"};
        if (!self->was_opened) {
            snprintf(checks[i].detail, sizeof checks[i].detail, "from NVML, once the GPU wakes");
        } else if (!works[i]) {
            checks[i].state = INPUT_ABSENT;
            snprintf(checks[i].detail, sizeof checks[i].detail, "nothing is known of %s: %.320s",
                     checks[i].name,
                     self->sensors.nvml ? "NVML does not tell on this GPU" : self->failure.message);
        }
    }
}

static void close_watcher(struct watcher *watcher)
{
    struct nvml_watcher *self = self_of(watcher);
    nvml_work_free(&self->work);
    nvml_lag_free(&self->lag);
    array_free(&self->reading.processes);
    free(self);
}

struct watcher *nvml_watcher_open(const struct device *device,
                                  struct input_check checks[MONITOR_INPUT_COUNT],
                                  struct error *error)
{
    struct nvml_watcher *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fail_no_memory(error);
        return NULL;
    }
    self->watcher = (struct watcher){
        NULL, look, close_watcher, &self->reading, .lag_ns = NVML_LAG_NS, .conclude = conclude};
    self->device = *device;
    if (look(&self->watcher, error)) {
        check(self, checks);
        return &self->watcher;
    }
    close_watcher(&self->watcher);
    return NULL;
}
