/* All that the monitor reads for one GPU, under any /proc and /sys, at times that it is told. */
#pragma once

#include "source/monitor/clients.h"
#include "source/monitor/doze.h"
#include "source/monitor/energy.h"
#include "source/monitor/pmu.h"
#include "source/monitor/sensors.h"
#include "source/monitor/watcher.h"

struct monitor_roots {
    const char *proc, *sys;
    uint32_t own_pid;
};

/* It points into itself, so it must stay where it was opened. */
struct monitor_inputs {
    struct device device;
    struct process_table processes;
    struct client_table clients;
    struct pmu pmu;
    struct sensors sensors;
    struct energy_meter gpu_energy, package_energy;
    struct doze doze;
    struct reading reading; /* the latest */
};

/* Searches every process. Close it even after a failure. */
bool monitor_inputs_open(struct monitor_inputs *inputs, const struct device *device,
                         struct monitor_roots roots, int64_t now_ns, struct error *error);

/* Fills `reading` with what happened since the call before. The first call only sets that mark. */
bool monitor_inputs_read(struct monitor_inputs *inputs, int64_t now_ns, struct error *error);

/* After the first read. */
void monitor_inputs_check(const struct monitor_inputs *inputs,
                          struct input_check checks[MONITOR_INPUT_COUNT]);

void monitor_inputs_close(struct monitor_inputs *inputs);
