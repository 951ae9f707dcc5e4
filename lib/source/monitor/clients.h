/* The clients of one GPU, each counted once and credited to one process. */
#pragma once

#include "source/device.h"
#include "source/monitor/engines.h"
#include "source/monitor/processes.h"

struct client {
    uint64_t id;
    struct process *owner; /* during a read; NULL when no process holds it */
    uint32_t pid;          /* with `fd`, where it was last found */
    int fd;
    struct fdinfo info;
    bool is_newborn;
    struct engine_counters counters;
    uint64_t steps;
    double busiest_percent; /* in the last step */
    int64_t overdue_ns;     /* for how long it has seemed to run a job without credit */
    int64_t late_until_ns;  /* it was credited late, and until then may well be so again */
};

/* What a step could not count. */
struct client_losses {
    size_t departures;
    double last_percent; /* what those may have used in the step; 100 when there is no telling */
    int64_t overdue_ns;  /* and what they were still owed */
};

/* Start with the first two members. */
struct client_table {
    const struct device *device;
    struct path address; /* what sysfs calls the device of its nodes */
    struct engine_classes classes;
    ARRAY(struct client) clients;
    struct client_losses losses; /* of the last step */
};

struct client_step {
    bool follows_search; /* `processes` was refreshed just once since the step before */
    bool spares_gpu;     /* it sleeps, and reading fdinfo would wake it */
};

/*
 * Fills the engines and processes of `reading`, whose times are set, from the descriptors that
 * `processes` has found.
 */
bool client_table_read(struct client_table *table, struct process_table *processes,
                       struct client_step step, struct reading *reading, struct error *error);
