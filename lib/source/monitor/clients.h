/* The clients of one GPU, each counted once and credited to one process. */
#pragma once

#include "source/device.h"
#include "source/monitor/engines.h"
#include "source/monitor/processes.h"

struct client {
    uint64_t id;
    const struct process *owner; /* during a read; NULL when no process holds it */
    struct fdinfo info;
    bool is_newborn;
    struct engine_counters counters;
};

/* Start with {.device = ...}. */
struct client_table {
    const struct device *device;
    struct engine_classes classes;
    ARRAY(struct client) clients;
};

/*
 * Fills the engines and processes of `reading`, whose times are set, from the descriptors that
 * `processes` has found. Descriptors of other GPUs are dropped from it.
 */
bool client_table_read(struct client_table *table, struct process_table *processes,
                       struct reading *reading, struct error *error);
