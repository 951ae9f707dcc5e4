/* What NVML tells of the processes on a GPU. */
#pragma once

#include <stdbool.h>

#include "source/nvidia/nvml.h"

enum { NVML_PROCESSES_MAX = 1024 };

/* The driver looks at its processes some times a second; so old a look has had a successor. */
enum { NVML_USE_AGE_MAX_US = 400000 };

struct nvml_processes {
    uint32_t count;
    struct nvml_process items[NVML_PROCESSES_MAX];
};

/* Those that compute or draw, each once, but for our own. False when NVML does not tell. */
bool nvml_list_processes(const struct nvml *nvml, nvml_device device, struct nvml_processes *list);

struct nvml_uses {
    uint32_t count;
    uint64_t newest_wall_us; /* the time to ask from next */
    struct nvml_process_use items[NVML_PROCESSES_MAX];
};

/* Of those that the driver has seen working since that time. False when NVML does not tell. */
bool nvml_list_uses(const struct nvml *nvml, nvml_device device, uint64_t since_wall_us,
                    struct nvml_uses *uses);

bool pid_descends_from_us(uint32_t pid);
