/* OA streams through i915's perf interface. */
#include <errno.h>
#include <i915_drm.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "source/oa/driver.h"

/* Newer than Debian 12's i915_drm.h. */
enum {
    PARAM_OA_TIMESTAMP_FREQUENCY = 57,
    PROPERTY_ENGINE_CLASS = 9,
    PROPERTY_ENGINE_INSTANCE = 10,
    REVISION_WITH_MEDIA = 7,
};

enum {
    KERNEL_ENOTSUPP = 524, /* leaks out of the driver; libc has no name for it */
    RENDER_TIMESTAMP_REGISTER = 0x2358,
    QUERY_SIZE_MAX = 8192,
};

/* 0 when the kernel does not know the parameter. */
static uint32_t get_parameter(int node, int parameter)
{
    int value = 0;
    struct drm_i915_getparam request = {.param = parameter, .value = &value};
    return oa_ioctl(node, DRM_IOCTL_I915_GETPARAM, &request) < 0 ? 0 : (uint32_t)value;
}

/* The answer's size. `answer` must be zeroed. */
static int query(int node, uint64_t id, void *answer)
{
    struct drm_i915_query_item item = {
        .query_id = id, .length = QUERY_SIZE_MAX, .data_ptr = (uintptr_t)answer};
    struct drm_i915_query request = {.num_items = 1, .items_ptr = (uintptr_t)&item};
    int result = oa_ioctl(node, DRM_IOCTL_I915_QUERY, &request);
    return result < 0 ? result : item.length;
}

/* How many engines of a class there are; `first` gets the lowest instance among them. */
static uint32_t count_engines(int node, enum engine_number class, uint16_t *first)
{
    union {
        struct drm_i915_query_engine_info list;
        uint8_t bytes[QUERY_SIZE_MAX];
    } answer = {.bytes = {0}};
    if (query(node, DRM_I915_QUERY_ENGINE_INFO, &answer) < 0)
        return 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < answer.list.num_engines; i++) {
        struct i915_engine_class_instance engine = answer.list.engines[i].engine;
        if (engine.engine_class == class && count++ == 0)
            *first = engine.engine_instance;
    }
    return count;
}

static bool read_facts(int node, struct device *device, struct error *error)
{
    struct gpu *gpu = &device->gpu;
    uint8_t topology[QUERY_SIZE_MAX] = {0};
    int size = query(node, DRM_I915_QUERY_TOPOLOGY_INFO, topology);
    if (size < 0)
        return fail_measure(error,
                            "i915 does not tell the topology of %s (%s); use Linux 4.17 or later",
                            gpu->name, strerror(-size));
    if (!topology_parse(&gpu->topology, topology, (size_t)size, error))
        return fail_measure(error, "i915 describes %s in a way that gpuprof cannot read: %s",
                            gpu->name, error->message);
    gpu->engine_clock_hz = get_parameter(node, I915_PARAM_CS_TIMESTAMP_FREQUENCY);
    gpu->report_clock_hz = get_parameter(node, PARAM_OA_TIMESTAMP_FREQUENCY);
    if (!gpu->report_clock_hz)
        gpu->report_clock_hz = gpu->engine_clock_hz;
    gpu->min_frequency_hz = oa_read_frequency_hz(device, "gt_RPn_freq_mhz");
    gpu->max_frequency_hz = oa_read_frequency_hz(device, "gt_RP0_freq_mhz");
    uint16_t instance;
    gpu->compute_engines = count_engines(node, ENGINE_COMPUTE, &instance);
    return true;
}

static bool find_unit(struct oa_stream *stream, struct gpu *gpu, struct error *error)
{
    stream->asks_for_all_eus = gpu->platform->generation == GENERATION_11;
    if (stream->unit == OA_UNIT_RENDER)
        return true;
    uint32_t revision = get_parameter(stream->node, I915_PARAM_PERF_REVISION);
    if (revision == REVISION_WITH_MEDIA - 1)
        return fail_measure(error,
                            "i915 offers no media counters on %s: early steppings lack them while "
                            "media C6 is on; turn that off in the firmware's settings",
                            gpu->name);
    if (revision < REVISION_WITH_MEDIA)
        return fail_measure(error, "this kernel's i915 has no media counters; use a newer kernel");
    stream->engine.class = ENGINE_VIDEO;
    return count_engines(stream->node, ENGINE_VIDEO, &stream->engine.instance) ||
           fail_measure(error, "%s has no video engine; choose a set that is not for media",
                        gpu->name);
}

static int add_config(int node, const struct register_config *config)
{
    struct drm_i915_perf_oa_config request = {
        .n_mux_regs = (uint32_t)config->lists[REGISTERS_MUX].count,
        .n_boolean_regs = (uint32_t)config->lists[REGISTERS_BOOLEAN].count,
        .n_flex_regs = (uint32_t)config->lists[REGISTERS_FLEX].count,
        .mux_regs_ptr = (uintptr_t)config->lists[REGISTERS_MUX].items,
        .boolean_regs_ptr = (uintptr_t)config->lists[REGISTERS_BOOLEAN].items,
        .flex_regs_ptr = (uintptr_t)config->lists[REGISTERS_FLEX].items,
    };
    memcpy(request.uuid, config->uuid, sizeof request.uuid);
    return oa_ioctl(node, DRM_IOCTL_I915_PERF_ADD_CONFIG, &request);
}

static int open_stream(const struct oa_stream *stream)
{
    const struct gpu *gpu = &stream->device.gpu;
    /* Gen11 has one slice. */
    const struct drm_i915_gem_context_param_sseu all_eus = {
        .slice_mask = 1,
        .subslice_mask = topology_subslice_mask(&gpu->topology, 0),
        .min_eus_per_subslice = gpu->topology.max_eus_per_subslice,
        .max_eus_per_subslice = gpu->topology.max_eus_per_subslice,
    };
    /* The render unit is the default, and older kernels refuse to be told of an engine. */
    bool names_engine = stream->unit != OA_UNIT_RENDER;
    const struct {
        bool is_given;
        uint64_t pair[2];
    } properties[] = {
        {true, {DRM_I915_PERF_PROP_SAMPLE_OA, 1}},
        {true, {DRM_I915_PERF_PROP_OA_METRICS_SET, stream->config_id}},
        {true, {DRM_I915_PERF_PROP_OA_FORMAT, stream->layout->format_ids[DIALECT_I915]}},
        {true, {DRM_I915_PERF_PROP_OA_EXPONENT, stream->exponent}},
        {stream->asks_for_all_eus, {DRM_I915_PERF_PROP_GLOBAL_SSEU, (uintptr_t)&all_eus}},
        {names_engine, {PROPERTY_ENGINE_CLASS, stream->engine.class}},
        {names_engine, {PROPERTY_ENGINE_INSTANCE, stream->engine.instance}},
    };
    uint64_t pairs[LENGTH(properties)][2];
    struct drm_i915_perf_open_param request = {
        .flags = I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK | I915_PERF_FLAG_DISABLED,
        .properties_ptr = (uintptr_t)pairs,
    };
    for (size_t i = 0; i < LENGTH(properties); i++)
        if (properties[i].is_given)
            memcpy(pairs[request.num_properties++], properties[i].pair, sizeof *pairs);
    return oa_ioctl(stream->node, DRM_IOCTL_I915_PERF_OPEN, &request);
}

static int correlate(const struct oa_stream *stream, struct correlation *correlation,
                     int64_t *spread_ns)
{
    struct drm_i915_reg_read request = {.offset = RENDER_TIMESTAMP_REGISTER | I915_REG_READ_8B_WA};
    int64_t before_ns = clock_now_ns();
    int result = oa_ioctl(stream->node, DRM_IOCTL_I915_REG_READ, &request);
    *spread_ns = clock_now_ns() - before_ns;
    *correlation = (struct correlation){before_ns + *spread_ns / 2, request.val};
    return result;
}

static int read_batch(const struct oa_stream *stream, uint8_t *buffer, size_t size,
                      struct oa_batch *batch)
{
    ssize_t length = read(stream->fd, buffer, size);
    if (length <= 0)
        return length < 0 ? -errno : -ENODEV;
    *batch = (struct oa_batch){.reports = buffer, .size = (size_t)length};
    /* The kernel puts losses at the front of a read only, so the reports need no look. */
    while (batch->size && load_u32(batch->reports) != DRM_I915_PERF_RECORD_SAMPLE) {
        if (load_u32(batch->reports) == DRM_I915_PERF_RECORD_OA_REPORT_LOST)
            batch->report_lost = true;
        else
            batch->buffer_lost = true;
        batch->reports += sizeof(struct drm_i915_perf_record_header);
        batch->size -= sizeof(struct drm_i915_perf_record_header);
    }
    return 0;
}

const struct oa_driver i915_driver = {
    .name = "i915",
    .dialect = DIALECT_I915,
    .paranoid_sysctl = "perf_stream_paranoid",
    .rate_sysctl = "oa_max_sample_rate",
    .stream_link = "anon_inode:[i915_perf]",
    .no_oa_errno = KERNEL_ENOTSUPP,
    .frames_reports = true,
    .read_facts = read_facts,
    .find_unit = find_unit,
    .add_config = add_config,
    .open = open_stream,
    .correlate = correlate,
    .read = read_batch,
};
