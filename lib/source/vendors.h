/* How each vendor's GPUs are found, watched and counted. A new vendor is a row in vendors.c. */
#pragma once

#include "platform/address.h"
#include "source/counters.h"
#include "source/monitor/watcher.h"
#include "source/scout.h"

/* Any function may be NULL, but for the three of the counters together. */
struct vendor {
    uint32_t id;
    const struct platform *(*platform_by_pci_id)(uint32_t pci_id);
    const char *(*kernel_module)(const struct gpu *gpu);
    /* For a driver that works without DRM, and in a container without PCI sysfs. */
    bool (*visit_devices)(bool (*visit)(void *context, const struct device *device), void *context);
    /* For a name that only the vendor's tools print. */
    struct pci_address (*address_by_name)(const char *name);
    /* The GPU to which the environment binds a program, perhaps none. False when it does not say.
     */
    bool (*find_bound)(const device_list *devices, struct pci_address *first);
    /* For a driver that tells the kernel's files nothing. */
    const char *watched_driver;
    watcher_opener *open_watcher;
    const char *node_prefix; /* of that driver's nodes */
    /* Brings the scout's `use` up to date. `mark` is the function's own, and 0 at first. */
    void (*find_use)(const struct device *device, uint64_t *mark, struct gpu_use *use);

    /* As in source/counters.h. */
    bool (*counters_known)(const struct device *device, struct error *why_not);
    bool (*read_facts)(struct device *device, struct error *error);
    struct source *(*open_counters)(const struct counter_request *request, struct stream *stream,
                                    struct warnings *warnings, struct error *error);
    bool counts_through_node; /* the render node */
};

/* It ends with a zeroed row, which stands for every other vendor. */
extern const struct vendor vendors[];

const struct vendor *vendor_of(uint32_t id);

/* Whether the GPU has the vendor's `watched_driver`. */
bool vendor_drives(const struct vendor *vendor, const struct device *device);

/* Starting the vendor's library would wake that one, whichever GPU is then asked about. */
bool vendor_has_sleeper(const struct vendor *vendor, const device_list *devices);
