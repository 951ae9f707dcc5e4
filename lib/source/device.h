/* The GPUs of this machine. */
#pragma once

#include "base/array.h"
#include "base/value.h"
#include "platform/gpu.h"

enum { DEVICE_PATH_SIZE = 96 };

/* A path is "" when the GPU has no such node, as when no driver is bound. */
struct device {
    struct gpu gpu; /* who it is; its clocks and topology come with counters_read_facts() */
    char card_node[DEVICE_PATH_SIZE];   /* "/dev/dri/card1" */
    char render_node[DEVICE_PATH_SIZE]; /* "/dev/dri/renderD128" */
    char card_sysfs[DEVICE_PATH_SIZE];  /* "/sys/class/drm/card1" */
    char physical_function[32];         /* the address of a virtual function's; else "" */
    bool is_virtual_function;
    bool is_asleep;        /* runtime-suspended when it was discovered */
    bool is_vendor_listed; /* its vendor's library lists it */
};

typedef ARRAY(struct device) device_list;

/*
 * In order of PCI address. It wakes no GPU. Finding none is no failure. Free the list with
 * array_free().
 */
bool devices_discover(device_list *devices, struct error *error);

/*
 * `wanted` is a PCI address, a node, a UUID of NVIDIA's, or a number in the list, counted from 0.
 * NULL picks the default: a physical function that CUDA_VISIBLE_DEVICES does not pass over, that is
 * awake, and that can tell the most.
 */
const struct device *devices_choose(const device_list *devices, const char *wanted,
                                    struct error *error);

/*
 * Narrows and orders the list, which a failure leaves as it was. `wanted` is as above, or several
 * such names with commas, or "all": the default GPU, and then every other that can be measured.
 */
bool devices_select(device_list *devices, const char *wanted, struct error *error);

/* NULL when none has that address. */
const struct device *devices_at(const device_list *devices, const char *address);

/* Whether it is runtime-suspended now. Asking does not wake it. */
bool device_sleeps(const struct device *device);
/* The same as 0 or 100; unknown where the kernel does not say. */
struct value device_asleep_percent(const struct device *device);

/* When no kernel driver is bound, the error names the one to load. */
bool device_check_driver(const struct device *device, struct error *error);

/* A descriptor of its render node, or of its card node if it has no other. -1 on failure. */
int device_open(const struct device *device, struct error *error);
