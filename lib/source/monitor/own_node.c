#include "source/monitor/own_node.h"

#include <i915_drm.h>

#include "source/oa/xe_facts.h"

struct card_memory {
    uint64_t total, used;
};

static struct card_memory i915_memory(int node)
{
    union {
        struct drm_i915_query_memory_regions list;
        uint8_t bytes[sizeof(struct drm_i915_memory_region_info) * (REGIONS_MAX + 1)];
    } answer = {.bytes = {0}};
    struct drm_i915_query_item item = {.query_id = DRM_I915_QUERY_MEMORY_REGIONS,
                                       .length = sizeof answer,
                                       .data_ptr = (uintptr_t)&answer};
    struct drm_i915_query request = {.num_items = 1, .items_ptr = (uintptr_t)&item};
    struct card_memory memory = {0};
    if (oa_ioctl(node, DRM_IOCTL_I915_QUERY, &request) < 0 || item.length <= 0)
        return memory;
    for (uint32_t i = 0; i < answer.list.num_regions; i++) {
        const struct drm_i915_memory_region_info *region = &answer.list.regions[i];
        if (region->region.memory_class != I915_MEMORY_CLASS_DEVICE)
            continue;
        memory.total += region->probed_size;
        memory.used += region->probed_size - MIN(region->unallocated_size, region->probed_size);
    }
    return memory;
}

static struct card_memory xe_memory(int node)
{
    size_t size;
    struct xe_region_list *list = xe_query(node, XE_QUERY_MEMORY_REGIONS, &size);
    struct card_memory memory = {0};
    for (uint32_t i = 0; list && i < list->count; i++) {
        if (list->entries[i].class != XE_MEMORY_OF_CARD)
            continue;
        memory.total += list->entries[i].total_bytes;
        memory.used += list->entries[i].used_bytes;
    }
    free(list);
    return memory;
}

void own_node_read_memory(int node, const char *driver, struct reading *reading)
{
    struct card_memory memory = {0};
    if (strcmp(driver, "i915") == 0)
        memory = i915_memory(node);
    else if (strcmp(driver, "xe") == 0)
        memory = xe_memory(node);
    if (memory.total)
        reading->gauges[GAUGE_MEMORY_TOTAL] = value_integer(memory.total);
    /* The driver itself always uses some: "none" is its answer to a caller without CAP_PERFMON. */
    if (memory.used)
        reading->gauges[GAUGE_MEMORY_USED] = value_integer(memory.used);
}

struct xe_engine_list *own_node_list_xe_engines(int node)
{
    size_t size;
    return xe_query(node, XE_QUERY_ENGINES, &size);
}
