/* i915's PMU, behind perf_event_open. The machine must be locked for these. */
#pragma once

#include "sim/preload/interpose.h"

ssize_t pmu_read(unsigned slot, void *buffer, size_t size);
int pmu_ioctl(unsigned slot, uint32_t request, void *argument);

/* Whether one of xe's engine events is open on that GT. */
bool pmu_holds_awake(const struct gpu *gpu, unsigned gt);
