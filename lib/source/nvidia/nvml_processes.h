/* The processes that use a GPU, as NVML lists them. */
#pragma once

#include "recording/reading.h"
#include "source/nvidia/nvml.h"

/* Replaces the reading's processes. `*listed` is false when NVML would not tell. */
bool nvml_read_processes(const struct nvml *nvml, nvml_device device, struct reading *reading,
                         bool *listed, struct error *error);
