/* All that the monitor reads for one GPU, under any /proc and /sys, at times that it is told. */
#pragma once

#include "source/monitor/doze.h"
#include "source/monitor/energy.h"
#include "source/monitor/gaps.h"
#include "source/monitor/pmu.h"
#include "source/monitor/residency.h"
#include "source/monitor/sensors.h"
#include "source/monitor/watcher.h"

/* It points into itself, so it must stay where it was opened. */
struct monitor_inputs {
    struct device device;
    const char *sys;
    bool may_keep_awake;
    struct process_table *processes;
    uint64_t searched_at, read_at; /* which of its refreshes the last search and read used */
    struct client_table clients;
    struct gaps gaps;
    struct doze doze;

    bool has_met_card; /* what follows is set up when the GPU is first seen awake */
    bool has_memory;   /* of its own, of which only its node tells */
    int node;          /* open while such a card is awake; else -1 */
    struct pmu pmu;
    struct sensors sensors;
    struct residency residency;
    struct energy_meter gpu_energy, package_energy;

    bool has_glanced;
    struct reading glance;  /* what sensors_read() gave since the last reading */
    struct reading reading; /* the latest */
};

/* `processes` and `sys` must outlast it. */
void monitor_inputs_open(struct monitor_inputs *inputs, const struct monitor_request *request,
                         struct process_table *processes, const char *sys);

/* Brings the processes up to date, unless another monitor has done so since the call before. */
bool monitor_inputs_search(struct monitor_inputs *inputs, int64_t now_ns, struct error *error);

/* Takes the figures of one moment now, so that the next read need not. */
void monitor_inputs_glance(struct monitor_inputs *inputs, int64_t now_ns);

/* Fills `reading` with what happened since the call before. The first call only sets that mark. */
bool monitor_inputs_read(struct monitor_inputs *inputs, int64_t now_ns, struct error *error);

/* After the first read. */
void monitor_inputs_check(const struct monitor_inputs *inputs,
                          struct input_check checks[MONITOR_INPUT_COUNT]);

void monitor_inputs_close(struct monitor_inputs *inputs);
