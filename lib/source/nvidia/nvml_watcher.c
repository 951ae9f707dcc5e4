/* The device monitor's view of a GPU with NVIDIA's driver. */
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "source/monitor/proc_stat.h"
#include "source/nvidia/nvidia.h"
#include "source/nvidia/nvml.h"

/* NVML renews energy about ten times a second, and utilization about five. */
#define NVML_LAG_NS (200 * NS_PER_MS)
/* The driver looks at its processes a few times a second, so a shorter window is often empty. */
#define USE_WINDOW_NS NS_PER_S

enum { PROCESSES_MAX = 1024 };

struct nvml_watcher {
    struct watcher watcher;
    const struct nvml *nvml; /* NULL: see `failure` */
    struct error failure;
    nvml_device device;
    struct value millijoules; /* since the driver was loaded */
    bool lists_processes;
    struct reading reading;
};

/* Being idle, or held at a clock that the user chose, is not throttling. */
static const struct {
    uint64_t bits;
    const char *name;
} throttle_reasons[] = {
    {0x04, "power-cap"},
    {0x08, "slowdown"},
    {0x20 | 0x40, "thermal"},
    {0x80, "power-brake"},
};

static struct nvml_watcher *self_of(const struct watcher *watcher)
{
    return CONTAINER_OF(watcher, struct nvml_watcher, watcher);
}

static void read_throttling(struct nvml_watcher *self)
{
    struct reading *reading = &self->reading;
    uint64_t bits;
    if (self->nvml->throttle_reasons(self->device, &bits) != NVML_SUCCESS)
        return;
    char *reasons = reading->throttle_reasons;
    for (size_t i = 0; i < LENGTH(throttle_reasons); i++)
        if (bits & throttle_reasons[i].bits)
            text_append(reasons, sizeof reading->throttle_reasons, "%s%s", *reasons ? "," : "",
                        throttle_reasons[i].name);
    reading->gauges[GAUGE_THROTTLED] = value_real(*reasons ? 100 : 0);
}

static void read_energy(struct nvml_watcher *self)
{
    uint64_t millijoules;
    bool read = self->nvml->millijoules(self->device, &millijoules) == NVML_SUCCESS;
    if (read && value_known(self->millijoules) && millijoules >= self->millijoules.integer)
        self->reading.gauges[GAUGE_GPU_ENERGY] =
            value_real((double)(millijoules - self->millijoules.integer) / 1000);
    self->millijoules = read ? value_integer(millijoules) : value_unknown();
}

static void read_sensors(struct nvml_watcher *self)
{
    struct reading *reading = &self->reading;
    uint32_t number;
    if (self->nvml->clock_mhz(self->device, NVML_CLOCK_SM, &number) == NVML_SUCCESS)
        reading->gauges[GAUGE_FREQUENCY] = value_real(number * 1e6);
    if (self->nvml->celsius(self->device, NVML_TEMPERATURE_GPU, &number) == NVML_SUCCESS)
        reading->gauges[GAUGE_TEMPERATURE] = value_real(number);
    struct nvml_utilization use;
    if (self->nvml->utilization(self->device, &use) == NVML_SUCCESS)
        reading->engines[reading->engine_count++] =
            (struct engine_reading){"compute", 1, value_real(use.gpu_percent)};
    read_throttling(self);
}

static bool descends_from_us(uint32_t pid)
{
    struct proc_stat stat = {.parent = pid};
    for (size_t depth = 0; depth < ANCESTORS_MAX && proc_stat_read(&stat, "/proc", stat.parent);
         depth++)
        if (stat.parent == (uint32_t)getpid())
            return true;
    return false;
}

static struct process_reading *find_process(struct reading *reading, uint32_t pid)
{
    ARRAY_FOREACH (process, &reading->processes)
        if (process->pid == pid)
            return process;
    return NULL;
}

static bool add_process(struct reading *reading, const struct nvml_process *listed)
{
    if (listed->pid == (uint32_t)getpid() || find_process(reading, listed->pid))
        return true;
    struct process_reading *process = array_append(&reading->processes);
    if (!process)
        return false;
    process->pid = listed->pid;
    process->profiled = descends_from_us(listed->pid);
    char name[sizeof process->name];
    bool named = file_read_text(path_of("/proc/%u/comm", listed->pid).text, name, sizeof name);
    TEXT_SET(process->name, named ? name : "?");
    if (listed->memory_bytes != UINT64_MAX) {
        struct memory_reading *vram =
            region_named(process->memory, &process->region_count, "vram0");
        vram->total_bytes = vram->resident_bytes = value_integer(listed->memory_bytes);
    }
    return true;
}

static void read_use(const struct nvml *nvml, nvml_device device, struct reading *reading)
{
    struct nvml_process_use uses[PROCESSES_MAX];
    uint32_t count = LENGTH(uses);
    int64_t since_us = (clock_read_ns(CLOCK_REALTIME) - USE_WINDOW_NS) / NS_PER_US;
    enum nvml_result result = nvml->process_use(device, uses, &count, (uint64_t)since_us);
    if (result != NVML_SUCCESS && result != NVML_NOT_FOUND)
        return;
    /* It names only those that worked. */
    ARRAY_FOREACH (process, &reading->processes)
        process->busy_percent[0] = value_real(0);
    for (uint32_t i = 0; result == NVML_SUCCESS && i < count; i++) {
        struct process_reading *process = find_process(reading, uses[i].pid);
        if (process)
            process->busy_percent[0] = value_real(uses[i].sm_percent);
    }
}

static bool read_processes(struct nvml_watcher *self, struct error *error)
{
    const struct nvml *nvml = self->nvml;
    struct reading *reading = &self->reading;
    nvml_process_lister *const listers[] = {nvml->compute_processes, nvml->graphics_processes};
    reading->processes.count = 0;
    self->lists_processes = false;
    for (size_t kind = 0; kind < LENGTH(listers); kind++) {
        struct nvml_process processes[PROCESSES_MAX];
        uint32_t count = LENGTH(processes);
        if (listers[kind](self->device, &count, processes) != NVML_SUCCESS)
            continue;
        self->lists_processes = true;
        for (uint32_t i = 0; i < count; i++)
            if (!add_process(reading, &processes[i]))
                return fail_no_memory(error);
    }
    if (reading->processes.count && reading->engine_count)
        read_use(nvml, self->device, reading);
    return true;
}

static bool look(struct watcher *watcher, struct error *error)
{
    struct nvml_watcher *self = self_of(watcher);
    struct reading *reading = &self->reading;
    *reading = (struct reading){
        .start_ns = reading->end_ns, .end_ns = clock_now_ns(), .processes = reading->processes};
    if (!self->nvml)
        return true;
    read_energy(self);
    read_sensors(self);
    return read_processes(self, error);
}

static void check(const struct nvml_watcher *self, struct input_check checks[MONITOR_INPUT_COUNT])
{
    const struct value *gauges = self->reading.gauges;
    const bool works[MONITOR_INPUT_COUNT] = {
        [INPUT_ENGINES] = self->reading.engine_count > 0,
        [INPUT_PROCESSES] = self->lists_processes,
        [INPUT_FREQUENCY] = value_known(gauges[GAUGE_FREQUENCY]),
        [INPUT_THROTTLING] = value_known(gauges[GAUGE_THROTTLED]),
        [INPUT_POWER] = value_known(self->millijoules),
        [INPUT_TEMPERATURE] = value_known(gauges[GAUGE_TEMPERATURE]),
    };
    for (size_t i = 0; i < MONITOR_INPUT_COUNT; i++) {
        checks[i] = (struct input_check){monitor_input_names[i],
                                         works[i] ? INPUT_WORKS : INPUT_ABSENT, "from NVML"};
        if (!works[i])
            snprintf(checks[i].detail, sizeof checks[i].detail, "nothing is known of %s: %.320s",
                     checks[i].name,
                     self->nvml ? "NVML does not tell on this GPU" : self->failure.message);
    }
}

static void close_watcher(struct watcher *watcher)
{
    array_free(&self_of(watcher)->reading.processes);
    free(self_of(watcher));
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
    self->watcher =
        (struct watcher){NULL, look, close_watcher, &self->reading, .lag_ns = NVML_LAG_NS};
    self->nvml = nvml_open(device->gpu.address, &self->device, &self->failure);
    if (look(&self->watcher, error)) {
        check(self, checks);
        return &self->watcher;
    }
    close_watcher(&self->watcher);
    return NULL;
}
