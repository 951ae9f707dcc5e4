/* The GPUs of this machine. */
#pragma once

#include "base/array.h"
#include "platform/gpu.h"

enum { DEVICE_PATH_SIZE = 96 };

/* A path is "" when the GPU has no such node, as when no driver is bound. */
struct device {
    struct gpu gpu; /* who it is; its clocks and topology come with the counter source */
    char card_node[DEVICE_PATH_SIZE];   /* "/dev/dri/card1" */
    char render_node[DEVICE_PATH_SIZE]; /* "/dev/dri/renderD128" */
    char card_sysfs[DEVICE_PATH_SIZE];  /* "/sys/class/drm/card1" */
    bool is_virtual_function;
};

typedef ARRAY(struct device) device_list;

/* In order of PCI address. Finding none is no failure. Free the list with array_free(). */
bool devices_discover(device_list *devices, struct error *error);

/*
 * `wanted` is a PCI address, a node or a number in the list. NULL picks the GPU that can tell the
 * most, a physical function before a virtual one.
 */
const struct device *devices_choose(const device_list *devices, const char *wanted,
                                    struct error *error);
