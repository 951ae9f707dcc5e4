/* Frequency, sleep, energy and temperature, as the workload has them now. */
#pragma once

#include "sim/preload/live.h"

/* Returns 0 or a negative errno. */
int sensor_describe(const struct attribute *attribute, struct page *page);

/* Time spent in RC6, which stands still under an OA stream. The machine must be locked. */
uint64_t sensor_asleep_ns(struct gpu *gpu, unsigned gt);

/* Brings that time up to date, before a stream changes how it runs. */
void sensor_settle_sleep(struct gpu *gpu, unsigned gt);
