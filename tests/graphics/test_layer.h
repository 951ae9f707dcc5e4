/* The frame of a Vulkan layer for tests, which serves one device. */
#pragma once

#include "base/array.h"
#include "probe/vulkan/api.h"

struct stand_in {
    const char *name;
    PFN_vkVoidFunction own; /* NULL for one that is only called */
    void *next;             /* the address of a pointer, which gets the next layer's */
    bool is_of_device;
};

/* Each layer defines it. It ends with a NULL name. */
extern const struct stand_in stand_ins[];

#define DECLARE_NEXT(name) static PFN_vk##name next_##name;
#define STAND_IN_FOR_INSTANCE(name)                                                                \
    {"vk" #name, (PFN_vkVoidFunction)own_##name, &next_##name, false},
#define STAND_IN_FOR_DEVICE(name) {"vk" #name, (PFN_vkVoidFunction)own_##name, &next_##name, true},
