/* i915's perf interface, for the driver's table. */
#pragma once

#include "sim/preload/driver.h"

unsigned i915_perf_revision(const struct gpu *gpu);

int i915_perf_open(struct gpu *gpu, void *argument);
int i915_perf_add_config(struct gpu *gpu, void *argument);
int i915_perf_remove_config(struct gpu *gpu, void *argument);
int i915_perf_ioctl(struct unit unit, uint32_t request, void *argument);
ssize_t i915_perf_read(struct unit unit, uint8_t *buffer, size_t size, bool blocking);
