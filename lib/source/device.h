/* The GPUs of this machine. */
#pragma once

#include "base/array.h"
#include "platform/gpu.h"

enum { DEVICE_PATH_SIZE = 96 };

/* A path is "" when the GPU has no such node, as when no driver is bound. */
struct device {
    struct gpu gpu; /* who it is; its clocks and topology come with counters_read_facts() */
    char card_node[DEVICE_PATH_SIZE];   /* "/dev/dri/card1" */
    char render_node[DEVICE_PATH_SIZE]; /* "/dev/dri/renderD128" */
    char card_sysfs[DEVICE_PATH_SIZE];  /* "/sys/class/drm/card1" */
    bool is_virtual_function;
};

typedef ARRAY(struct device) device_list;

/* In order of PCI address. Finding none is no failure. Free the list with array_free(). */
bool devices_discover(device_list *devices, struct error *error);

/*
 * `wanted` is a PCI address, a node or a number in the list, counted from 0. NULL picks the GPU
 * that can tell the most, a physical function before a virtual one.
 */
const struct device *devices_choose(const device_list *devices, const char *wanted,
                                    struct error *error);

/* When no kernel driver is bound, the error names the one to load. */
bool device_check_driver(const struct device *device, struct error *error);

/* A descriptor of its render node, or of its card node if it has no other. -1 on failure. */
int device_open(const struct device *device, struct error *error);
