/* Intel's OA counters, under either kernel driver. source/counters.h describes these functions. */
#pragma once

#include "source/counters.h"

/* The driver that serves it by default. */
const char *oa_kernel_module(const struct gpu *gpu);

bool oa_known(const struct device *device, struct error *why_not);
bool oa_read_facts(struct device *device, struct error *error);
struct source *oa_open(const struct counter_request *request, struct stream *stream,
                       struct warnings *warnings, struct error *error);
