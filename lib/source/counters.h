/* The source of a GPU's hardware counters, whichever kind it has. */
#pragma once

#include "source/device.h"
#include "source/source.h"

/* Whether gpuprof knows this GPU's counters at all. It asks nothing of the kernel. */
bool counters_known(const struct device *device, struct error *why_not);

/* Fills in the clocks and topology of `device->gpu`. Opens no stream and needs no privilege. */
bool counters_read_facts(struct device *device, struct error *error);
