/* Intel's OA counters, under either kernel driver. source/counters.h describes these functions. */
#pragma once

#include "source/counters.h"

bool oa_known(const struct device *device, struct error *why_not);
bool oa_read_facts(struct device *device, struct error *error);
