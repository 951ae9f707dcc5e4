/* How busy NVML says that a GPU's engines are, and with which processes. */
#pragma once

#include "platform/reading.h"
#include "source/monitor/identity.h"
#include "source/nvidia/processes.h"

struct known_process {
    uint32_t pid;
    struct identity identity;
};

/* Start with the first two members set. */
struct nvml_work {
    const struct nvml *nvml;
    nvml_device device;
    bool lists_processes;
    bool has_unlisted; /* the GPU has been much busier than its listed processes */

    ARRAY(struct known_process) known;
    struct nvml_uses latest; /* the driver's last word, held until its next */
    uint64_t newest_wall_us, asked_wall_us;
    double unlisted_percent_ns; /* over the last `compared_ns` */
    int64_t compared_ns;
};

/* Fills the engines and processes of a reading whose times are set. */
bool nvml_work_read(struct nvml_work *work, struct reading *reading, struct error *error);

/* Those of a GPU that sleeps. */
void nvml_work_read_none(struct reading *reading);

void nvml_work_free(struct nvml_work *work);
