#include "source/monitor/inputs.h"

#include <fcntl.h>
#include <unistd.h>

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

bool monitor_inputs_read(struct monitor_inputs *inputs, int64_t now_ns, struct error *error)
{
    struct reading *reading = &inputs->reading;
    *reading = (struct reading){
        .start_ns = reading->end_ns ? reading->end_ns : now_ns,
        .end_ns = now_ns,
        .processes = reading->processes,
    };
    reading->gauges[GAUGE_GPU_ENERGY] = energy_read(&inputs->gpu_energy);
    reading->gauges[GAUGE_PACKAGE_ENERGY] = energy_read(&inputs->package_energy);
    /* Before fdinfo, since reading that wakes an xe GPU and so raises its frequency. */
    sensors_read(&inputs->sensors, reading);
    if (!client_table_read(&inputs->clients, &inputs->processes, reading, error))
        return false;
    pmu_read(&inputs->pmu, reading);
    return true;
}

void monitor_inputs_close(struct monitor_inputs *inputs)
{
    process_table_free(&inputs->processes);
    client_table_free(&inputs->clients);
    pmu_close(&inputs->pmu);
    energy_close(&inputs->gpu_energy);
    energy_close(&inputs->package_energy);
    array_free(&inputs->reading.processes);
}
