/* Connects a stream's counters to the workload's signals, as its config programs them. */
#pragma once

#include "sim/model/machine.h"

void wiring_connect(struct gpu *gpu, unsigned unit, const struct oa_config *config);
