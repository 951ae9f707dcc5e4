/* The GPUs that NVML knows, and their fixed facts. */
#pragma once

#include "source/device.h"

/* False once `visit` is. Where there is no NVML, there is nothing to visit. */
bool nvml_visit_devices(bool (*visit)(void *context, const struct device *device), void *context);

bool nvml_read_facts(struct device *device, struct error *error);
