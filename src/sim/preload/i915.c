/* What i915 tells about a GPU: parameters, queries and the timestamp register. */
#include "sim/preload/i915.h"

#include <i915_drm.h>

#include "base/array.h"

enum { PARAM_OA_TIMESTAMP_FREQUENCY = 57, RENDER_TIMESTAMP = 0x2358 };

/* Returns the value or a negative errno. */
static int parameter_value(const struct gpu *gpu, int parameter)
{
    const struct chip *chip = gpu_chip(gpu);
    unsigned revision = i915_perf_revision(gpu);
    switch (parameter) {
    case I915_PARAM_CHIPSET_ID:
        return gpu->pci_id;
    case I915_PARAM_REVISION:
        return chip->revision;
    case I915_PARAM_SUBSLICE_TOTAL:
        return chip->cores;
    case I915_PARAM_EU_TOTAL:
        return (int)chip_eus(chip);
    case I915_PARAM_SLICE_MASK:
        return chip->version < XE_HPG ? 1 : -EINVAL;
    case I915_PARAM_SUBSLICE_MASK:
        return chip->version < XE_HPG ? (1 << chip->cores) - 1 : -EINVAL;
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY:
        return (int)chip->cs_hz;
    case I915_PARAM_PERF_REVISION:
        return revision > REVISION_LINUX_4_19 ? (int)revision : -EINVAL;
    case PARAM_OA_TIMESTAMP_FREQUENCY:
        return revision > REVISION_LINUX_6_1 ? (int)chip->oa_hz : -EINVAL;
    default:
        return -EINVAL;
    }
}

static int get_parameter(struct gpu *gpu, void *argument)
{
    const struct drm_i915_getparam *request = argument;
    int value = parameter_value(gpu, request->param);
    if (value < 0)
        return value;
    if (!request->value)
        return -EFAULT;
    *request->value = value;
    return 0;
}

static int read_register(struct gpu *gpu, void *argument)
{
    struct drm_i915_reg_read *request = argument;
    if ((request->offset & ~(uint64_t)I915_REG_READ_8B_WA) != RENDER_TIMESTAMP)
        return -EINVAL;
    request->val = gpu_engine_timestamp(gpu, gpu_tick_now(gpu));
    return 0;
}

/* Every simulated chip has all its cores in slice 0. */
static void add_topology(struct reply *reply, const struct chip *chip)
{
    uint16_t core_stride = (uint16_t)howmany(chip->max_cores_per_slice, 8);
    struct drm_i915_query_topology_info header = {
        .max_slices = chip->max_slices,
        .max_subslices = chip->max_cores_per_slice,
        .max_eus_per_subslice = chip->eus_per_core,
        .subslice_offset = 1,
        .subslice_stride = core_stride,
        .eu_offset = (uint16_t)(1 + chip->max_slices * core_stride),
        .eu_stride = (uint16_t)howmany(chip->eus_per_core, 8),
    };
    reply_add(reply, &header, sizeof header);
    reply_add_mask(reply, 1, 1);
    reply_add_mask(reply, chip->cores, (size_t)chip->max_slices * core_stride);
    for (int core = 0; core < chip->max_slices * chip->max_cores_per_slice; core++)
        reply_add_mask(reply, core < chip->cores ? chip->eus_per_core : 0, header.eu_stride);
}

static void add_engines(struct reply *reply, const struct chip *chip)
{
    struct drm_i915_query_engine_info header = {0};
    for (size_t engine = 0; engine < SIM_ENGINE_COUNT; engine++)
        header.num_engines += chip->engines[engine];
    reply_add(reply, &header, sizeof header);
    for (unsigned engine = 0; engine < SIM_ENGINE_COUNT; engine++) {
        for (uint8_t instance = 0; instance < chip->engines[engine]; instance++) {
            struct drm_i915_engine_info info = {
                .engine = {(uint16_t)engine, instance},
                .flags = I915_ENGINE_INFO_HAS_LOGICAL_INSTANCE,
                .logical_instance = instance,
            };
            reply_add(reply, &info, sizeof info);
        }
    }
}

/* Only a capable caller learns what is in use. */
static void add_memory(struct reply *reply, const struct gpu *gpu)
{
    uint64_t total = (uint64_t)gpu_chip(gpu)->vram_gib << 30;
    struct drm_i915_query_memory_regions header = {.num_regions = total ? 2 : 1};
    const struct drm_i915_memory_region_info regions[] = {
        {.probed_size = SYSTEM_MEMORY_BYTES, .unallocated_size = SYSTEM_MEMORY_BYTES},
        {.region.memory_class = I915_MEMORY_CLASS_DEVICE,
         .probed_size = total,
         .unallocated_size = total - (machine_caller_capable() ? gpu_memory_used(gpu) : 0)},
    };
    reply_add(reply, &header, sizeof header);
    reply_add(reply, regions, header.num_regions * sizeof *regions);
}

/* Returns the size of the answer or a negative errno. */
static int answer_item(const struct gpu *gpu, const struct drm_i915_query_item *item)
{
    const struct chip *chip = gpu_chip(gpu);
    struct reply reply = {0};
    bool recent = machine_kernel_revision() >= REVISION_LINUX_6_1;
    if (item->flags)
        return -EINVAL;
    if (item->query_id == DRM_I915_QUERY_TOPOLOGY_INFO ||
        (item->query_id == DRM_I915_QUERY_GEOMETRY_SUBSLICES && recent && chip->version >= XE_HPG))
        add_topology(&reply, chip);
    else if (item->query_id == DRM_I915_QUERY_ENGINE_INFO &&
             machine_kernel_revision() > REVISION_LINUX_4_19)
        add_engines(&reply, chip);
    else if (item->query_id == DRM_I915_QUERY_HWCONFIG_BLOB && recent)
        reply_add_hwconfig(&reply, gpu);
    else if (item->query_id == DRM_I915_QUERY_MEMORY_REGIONS && recent)
        add_memory(&reply, gpu);
    else
        return -EINVAL;

    if (!reply.size)
        return -ENODEV;
    if (item->length == 0)
        return (int)reply.size;
    if (item->length < (int)reply.size)
        return -EINVAL;
    if (!item->data_ptr)
        return -EFAULT;
    memcpy(user_pointer(item->data_ptr), reply.bytes, reply.size);
    return (int)reply.size;
}

static int query(struct gpu *gpu, void *argument)
{
    const struct drm_i915_query *request = argument;
    struct drm_i915_query_item *items = user_pointer(request->items_ptr);
    if (request->flags)
        return -EINVAL;
    if (request->num_items && !items)
        return -EFAULT;
    for (uint32_t i = 0; i < request->num_items; i++) {
        if (items[i].query_id == 0)
            return -EINVAL;
        items[i].length = answer_item(gpu, &items[i]);
    }
    return 0;
}

static const struct node_ioctl ioctls[] = {
    {DRM_IOCTL_I915_GETPARAM, get_parameter},
    {DRM_IOCTL_I915_REG_READ, read_register},
    {DRM_IOCTL_I915_QUERY, query},
    {DRM_IOCTL_I915_PERF_OPEN, i915_perf_open},
    {DRM_IOCTL_I915_PERF_ADD_CONFIG, i915_perf_add_config},
    {DRM_IOCTL_I915_PERF_REMOVE_CONFIG, i915_perf_remove_config},
    {0},
};

const struct driver i915_driver = {
    1, 6, "dev/i915/perf_stream_paranoid", ioctls, i915_perf_ioctl, i915_perf_read};
