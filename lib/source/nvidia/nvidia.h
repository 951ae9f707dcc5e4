/* NVIDIA's row in source/vendors.c. source/counters.h describes the last three functions. */
#pragma once

#include "source/counters.h"
#include "source/monitor/watcher.h"

/* False once `visit` is. Where there is no NVML, there is nothing to visit. */
bool nvml_visit_devices(bool (*visit)(void *context, const struct device *device), void *context);

/* Without NVML it still opens: every input is then unknown, and its checks say why. */
watcher_opener nvml_watcher_open;

bool nvml_read_facts(struct device *device, struct error *error);
bool sampler_known(const struct device *device, struct error *why_not);
struct source *sampler_open(const struct counter_request *request, struct stream *stream,
                            struct warnings *warnings, struct error *error);
