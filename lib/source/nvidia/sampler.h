/* The counter source for NVIDIA's GPUs: CUPTI's PM sampling. See source/counters.h. */
#pragma once

#include "source/counters.h"

bool sampler_known(const struct device *device, struct error *why_not);

struct source *sampler_open(const struct counter_request *request, struct stream *stream,
                            struct warnings *warnings, struct error *error);
