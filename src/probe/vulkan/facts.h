/* What the layer asks about a GPU before a device is made of it. */
#pragma once

#include "probe/vulkan/layer.h"

enum device_extension { EXTENSION_CLOCKS, EXTENSION_HOST_RESET, EXTENSION_BUS, EXTENSION_COUNT };

extern const char *const device_extension_names[EXTENSION_COUNT];

/*
 * Fills in the names, clock, families and memory of a device that has its instance. Returns a bit
 * for each extension that the GPU offers.
 */
unsigned int facts_find(struct device *device, VkPhysicalDevice gpu);
