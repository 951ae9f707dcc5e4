/* The device monitor: engines, processes, frequency, power and temperature. Needs no privilege. */
#pragma once

#include "source/device.h"
#include "source/source.h"

/*
 * A source that writes a reading every `period_ns`, counted from its start, and a last one when it
 * finishes. What it cannot read stays unknown, and `missing` says why.
 */
struct source *monitor_open(const struct device *device, int64_t period_ns,
                            struct warnings *missing, struct error *error);
