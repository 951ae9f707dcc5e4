/* Turns a named workload into the phases that one GPU plays. */
#pragma once

#include "sim/model/chip.h"
#include "sim/model/workload.h"

/* How a context uses the GPU while it runs. Each is a share of the most the GPU can do. */
struct behaviour {
    double eu_active, eu_stall, occupancy, sampler, memory;
    bool draws;
};

struct recipe {
    const char *name;
    unsigned busy_percent, clients;
    double frequency; /* from the lowest, 0, to the highest, 1 */
    bool throttled, plays_video;
    const struct behaviour *behaviours[3]; /* dealt to the contexts in turn */
};

struct schedule {
    const struct recipe *recipe;
    uint64_t busy_percent, contexts;
};

const struct recipe *recipe_find(const char *name);

/* `workload` must be zeroed. */
void schedule_build(const struct schedule *schedule, const struct chip *chip, uint64_t seed,
                    struct workload *workload);
