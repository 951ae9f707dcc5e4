/* i915's OA streams. The checks come in the kernel's order, since the first failure wins. */
#include <fcntl.h>
#include <i915_drm.h>

#include "base/array.h"
#include "base/clock.h"
#include "sim/preload/config.h"
#include "sim/preload/i915.h"

enum {
    KERNEL_ENOTSUPP = 524,
    PROPERTY_ENGINE_CLASS = 9,
    PROPERTY_ENGINE_INSTANCE = 10,
    MIN_POLL_NS = 100000,
    REVISION_WITH_CONFIG_IOCTL = 2,
    REVISION_WITH_MEDIA = 7,
};

static const uint8_t last_property_by_revision[] = {0, 5, 5, 6, 7, 8, 10, 10};

static const struct oa_format formats[] = {
    {7, GEN9, XE_HPG, 64, false, LAYOUT_NARROW_HEADER},
    {8, GEN9, XE_HPG, 64, false, LAYOUT_NARROW_HEADER},
    {9, GEN9, XE_HPG, 128, false, LAYOUT_NARROW_HEADER},
    {10, GEN9, XE_HPG, 256, false, LAYOUT_A32U40},
    {11, XE_HPG, XE2, 256, false, LAYOUT_A24U40}, /* the hardware has one code for 11 and 12 */
    {12, XE_HPG, XE2, 256, false, LAYOUT_A24U40},
    {13, XE_LPG, XE2, 192, true, LAYOUT_MPEC8U64},
    {14, XE_LPG, XE2, 128, true, LAYOUT_MPEC8U32},
    {0},
};

unsigned i915_perf_revision(const struct gpu *gpu)
{
    bool media_withheld = machine->faults[FAULT_NO_MEDIA] && gpu_chip(gpu)->has_media_gt;
    return MIN(machine_kernel_revision(), REVISION_WITH_MEDIA - (unsigned)media_withheld);
}

static int take_exponent(const struct gpu *gpu, uint64_t exponent, struct stream_request *request)
{
    if (exponent > MAX_EXPONENT)
        return -EINVAL;
    request->period = UINT64_C(2) << exponent;
    uint64_t period_ns = howmany(request->period * NS_PER_S, gpu_chip(gpu)->oa_hz);
    return !machine_caller_capable() &&
                   (long)(NS_PER_S / period_ns) > machine_sysctl("dev/i915/oa_max_sample_rate")
               ? -EACCES
               : 0;
}

/* Gen11 takes the whole GPU or the half that video motion estimation needs, and nothing else. */
static int take_sseu(const struct chip *chip, const struct drm_i915_gem_context_param_sseu *sseu,
                     struct stream_request *request)
{
    if (chip->version >= XE_HPG)
        return -ENODEV;
    if (!sseu)
        return -EFAULT;
    if (sseu->engine.engine_class != SIM_RENDER || sseu->engine.engine_instance ||
        sseu->slice_mask != 1 || !sseu->subslice_mask || sseu->subslice_mask >> chip->cores ||
        !sseu->min_eus_per_subslice || sseu->min_eus_per_subslice > sseu->max_eus_per_subslice ||
        sseu->max_eus_per_subslice > chip->eus_per_core)
        return -EINVAL;
    if (chip->version != GEN11)
        return 0;
    int cores = __builtin_popcountll(sseu->subslice_mask);
    request->halves_gpu = cores == chip->cores / 2;
    return (request->halves_gpu || cores == chip->cores) &&
                   sseu->min_eus_per_subslice == chip->eus_per_core
               ? 0
               : -EINVAL;
}

static int take_property(const struct gpu *gpu, uint64_t id, uint64_t value,
                         struct stream_request *request)
{
    switch (id) {
    case DRM_I915_PERF_PROP_SAMPLE_OA:
        request->sampled = value;
        return 0;
    case DRM_I915_PERF_PROP_OA_METRICS_SET:
        request->config_id = value;
        return value ? 0 : -EINVAL;
    case DRM_I915_PERF_PROP_OA_FORMAT:
        request->format = stream_find_format(formats, gpu, value);
        return request->format ? 0 : -EINVAL;
    case DRM_I915_PERF_PROP_OA_EXPONENT:
        return take_exponent(gpu, value, request);
    case DRM_I915_PERF_PROP_GLOBAL_SSEU:
        return take_sseu(gpu_chip(gpu), user_pointer(value), request);
    case DRM_I915_PERF_PROP_POLL_OA_PERIOD:
        request->poll_ns = (int64_t)MIN(value, INT64_MAX / 2);
        return value < MIN_POLL_NS ? -EINVAL : 0;
    default:
        return 0;
    }
}

static bool choose_unit(const struct gpu *gpu, const struct properties *properties,
                        struct stream_request *request)
{
    const struct chip *chip = gpu_chip(gpu);
    uint64_t engine = properties->values[PROPERTY_ENGINE_CLASS];
    if (was_given(properties, PROPERTY_ENGINE_CLASS) !=
            was_given(properties, PROPERTY_ENGINE_INSTANCE) ||
        !chip_has_engine(chip, engine, properties->values[PROPERTY_ENGINE_INSTANCE]))
        return false;
    request->unit = chip_engine_gt(chip, (unsigned)engine);
    bool has_unit =
        request->unit ? i915_perf_revision(gpu) >= REVISION_WITH_MEDIA : engine == SIM_RENDER;
    return has_unit && (!request->format || request->format->media == (request->unit != 0));
}

static int read_properties(const struct gpu *gpu, const struct drm_i915_perf_open_param *open,
                           struct properties *properties, struct stream_request *request)
{
    const uint32_t flags =
        I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK | I915_PERF_FLAG_DISABLED;
    const uint64_t(*pairs)[2] = user_pointer(open->properties_ptr);
    unsigned last = last_property_by_revision[i915_perf_revision(gpu)];
    if (open->flags & ~flags || open->num_properties == 0 || open->num_properties > last)
        return -EINVAL;
    if (!pairs)
        return -EFAULT;
    for (uint32_t i = 0; i < open->num_properties; i++) {
        uint64_t id = pairs[i][0], value = pairs[i][1];
        int result = id == 0 || id > last ? -EINVAL : take_property(gpu, id, value, request);
        if (result < 0)
            return result;
        properties->given |= 1U << id;
        properties->values[id] = value;
    }
    return choose_unit(gpu, properties, request) ? 0 : -EINVAL;
}

int i915_perf_open(struct gpu *gpu, void *argument)
{
    const struct drm_i915_perf_open_param *open = argument;
    if (!gpu->has_oa)
        return -KERNEL_ENOTSUPP;
    struct properties properties = {0};
    struct stream_request request = {
        .poll_ns = USUAL_POLL_NS,
        .halves_gpu = gpu_chip(gpu)->version == GEN11,
        .disabled = open->flags & I915_PERF_FLAG_DISABLED,
        .file_flags = (open->flags & I915_PERF_FLAG_FD_CLOEXEC ? O_CLOEXEC : 0) |
                      (open->flags & I915_PERF_FLAG_FD_NONBLOCK ? O_NONBLOCK : 0),
    };
    int result = read_properties(gpu, open, &properties, &request);
    if (result < 0)
        return result;
    if (was_given(&properties, DRM_I915_PERF_PROP_CTX_HANDLE))
        return -ENOENT; /* no GEM context can be created here */
    if (properties.values[DRM_I915_PERF_PROP_HOLD_PREEMPTION])
        return -EINVAL;
    if (driver_refuses_caller(gpu))
        return -EACCES;
    return request.sampled ? stream_open(gpu, &request) : -EINVAL;
}

static int check_config_access(const struct gpu *gpu)
{
    return !gpu->has_oa ? -KERNEL_ENOTSUPP : driver_refuses_caller(gpu) ? -EACCES : 0;
}

int i915_perf_add_config(struct gpu *gpu, void *argument)
{
    const struct drm_i915_perf_oa_config *request = argument;
    const struct {
        enum register_list list;
        uint64_t address;
        uint32_t count;
    } lists[] = {
        {LIST_MUX, request->mux_regs_ptr, request->n_mux_regs},
        {LIST_BOOLEAN, request->boolean_regs_ptr, request->n_boolean_regs},
        {LIST_FLEX, request->flex_regs_ptr, request->n_flex_regs},
    };
    bool empty = true;
    for (size_t i = 0; i < LENGTH(lists); i++)
        empty &= !lists[i].address || !lists[i].count;
    int result = check_config_access(gpu);
    if (result == 0 && (empty || !config_uuid_is_valid(request->uuid)))
        result = -EINVAL;
    struct oa_config config = {0};
    for (size_t i = 0; result == 0 && i < LENGTH(lists); i++)
        result =
            config_add_registers(&config, gpu, lists[i].list, lists[i].address, lists[i].count);
    return result < 0 ? result : config_store(gpu, &config, request->uuid);
}

int i915_perf_remove_config(struct gpu *gpu, void *argument)
{
    int result = check_config_access(gpu);
    return result < 0 ? result : config_remove(gpu, *(const uint64_t *)argument);
}

int i915_perf_ioctl(struct unit unit, uint32_t request, void *argument)
{
    if (request != STREAM_CONFIG || i915_perf_revision(unit.gpu) < REVISION_WITH_CONFIG_IOCTL)
        return -EINVAL;
    int previous = stream_load_config(unit, (uintptr_t)argument);
    return previous < 0 ? -EINVAL : previous;
}

ssize_t i915_perf_read(struct unit unit, uint8_t *buffer, size_t size, bool blocking)
{
    if (!unit.stream->enabled || (blocking && !unit.stream->period))
        return -EIO;
    stream_update_tail(unit, blocking);

    struct drm_i915_perf_record_header header = {.size = sizeof header};
    size_t used = 0;
    enum stream_loss losses = stream_losses(unit);
    if (losses) {
        if (size < sizeof header)
            return -ENOSPC;
        bool overflowed = losses & LOSS_BUFFER;
        header.type =
            overflowed ? DRM_I915_PERF_RECORD_OA_BUFFER_LOST : DRM_I915_PERF_RECORD_OA_REPORT_LOST;
        memcpy(buffer, &header, sizeof header);
        used = sizeof header;
        stream_losses_told(unit, overflowed ? LOSS_BUFFER : LOSS_REPORTS);
        if (overflowed)
            stream_restart(unit);
    }
    header.type = DRM_I915_PERF_RECORD_SAMPLE;
    header.size = (uint16_t)(sizeof header + unit.stream->report_size);
    ssize_t result = stream_deliver(unit, &header, sizeof header, buffer + used, size - used);
    return used ? (ssize_t)used + MAX(result, 0) : result;
}
