/* What NVML tells of a GPU as a whole. What it does not tell stays unknown. */
#pragma once

#include "platform/reading.h"
#include "source/nvidia/energy.h"
#include "source/nvidia/nvml.h"

/* Start with the first two members set. */
struct nvml_sensors {
    const struct nvml *nvml;
    nvml_device device;
    struct nvml_meter meter;
    int64_t slow_due_ns;
    size_t slow_count;
    struct sensor_reading slow[SENSORS_MAX]; /* fans and further temperatures, as last read */
};

/* Fills the gauges and sensors of a reading whose times are set. False when the GPU is lost. */
bool nvml_sensors_read(struct nvml_sensors *sensors, struct reading *reading);
