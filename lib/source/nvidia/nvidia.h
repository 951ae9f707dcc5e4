/* NVIDIA's row in source/vendors.c. source/counters.h describes the last three functions. */
#pragma once

#include "platform/address.h"
#include "source/counters.h"
#include "source/monitor/watcher.h"
#include "source/scout.h"

/* False once `visit` is. Where there is no NVML, there is nothing to visit. */
bool nvml_visit_devices(bool (*visit)(void *context, const struct device *device), void *context);

/* Takes "GPU-" and so much of a UUID that it fits one GPU. Other names do not start NVML. */
struct pci_address nvml_address_by_uuid(const char *name);

bool cuda_find_first_visible(const device_list *devices, struct pci_address *first);

/* Without NVML it still opens: every input is then unknown, and its checks say why. */
watcher_opener nvml_watcher_open;

void nvml_find_use(const struct device *device, uint64_t *since_wall_us, struct gpu_use *use);

bool nvml_read_facts(struct device *device, struct error *error);
bool sampler_known(const struct device *device, struct error *why_not);
struct source *sampler_open(const struct counter_request *request, struct stream *stream,
                            struct warnings *warnings, struct error *error);
