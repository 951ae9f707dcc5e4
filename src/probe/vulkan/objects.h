/* What the layer remembers of shaders, pipelines, render passes and swapchains. */
#pragma once

#include "probe/vulkan/layer.h"

enum { ENTRY_POINT_SIZE = 64 };

/* Zeroed for an object that the layer has not met. */
struct object_facts {
    uint64_t hash;               /* of its shaders */
    char stem[ENTRY_POINT_SIZE]; /* what comes before that in its name */
    bool is_multiview;
    const void *surface;
};

void object_add(struct device *device, enum object_type type, const void *handle,
                struct object_facts facts);
void object_remove(struct device *device, enum object_type type, const void *handle);
struct object_facts object_facts(struct device *device, enum object_type type, const void *handle);

/* A pipeline goes by its module's debug name until it gets one of its own. */
void object_inherit_name(struct device *device, VkPipeline pipeline, VkShaderModule module);

struct object_names {
    span_name given; /* by the program */
    span_name made;  /* of its stem and hash */
};

struct object_names object_names(struct device *device, enum object_type type, const void *handle);

void objects_destroy(struct device *device);
