/* xe's OA streams. The checks come in the kernel's order, since the first failure wins. */
#include "sim/preload/config.h"
#include "sim/preload/xe.h"

enum { OPERATION_OPEN, OPERATION_ADD_CONFIG, OPERATION_REMOVE_CONFIG };
enum { STREAM_STATUS = STREAM_CONFIG + 1, STREAM_INFO };
enum { MAX_CHAIN = 16, AFTER_XE2 = UINT16_MAX };

enum property {
    PROPERTY_UNIT = 1,
    PROPERTY_SAMPLE,
    PROPERTY_METRIC_SET,
    PROPERTY_FORMAT,
    PROPERTY_EXPONENT,
    PROPERTY_DISABLED,
    PROPERTY_QUEUE,
    PROPERTY_ENGINE_INSTANCE,
    PROPERTY_NO_PREEMPT,
    PROPERTY_SYNC_COUNT,
    PROPERTY_SYNCS,
    PROPERTY_END
};

struct observation {
    uint64_t extensions, type, operation, parameter;
};

struct property_link {
    uint64_t next;
    uint32_t name, pad, property, pad2;
    uint64_t value, reserved[2];
};

struct config_request {
    uint64_t extensions;
    char uuid[UUID_LENGTH];
    uint32_t register_count;
    uint64_t registers;
};

/* The answer to both STATUS and INFO. */
struct stream_answer {
    uint64_t extensions, value, reserved[3];
};

_Static_assert(sizeof(struct property_link) == 48 && sizeof(struct config_request) == 56,
               "sizes of xe's structures");

static const struct oa_format formats[] = {
    {0x000, GEN12, XE_HPG, 64, false, LAYOUT_NARROW_HEADER},
    {0x200, GEN12, XE_HPG, 128, false, LAYOUT_NARROW_HEADER},
    {0x500, GEN12, XE_HPG, 256, false, LAYOUT_A32U40},
    {0x500, XE_HPG, XE2, 256, false, LAYOUT_A24U40},
    {0x501, XE_HPG, XE2, 256, false, LAYOUT_A24U40},
    {0x103, XE_HPG, XE2, 320, false, LAYOUT_WIDE_HEADER},
    {0x203, XE_HPG, XE2, 192, false, LAYOUT_WIDE_HEADER},
    {0x104, XE_LPG, AFTER_XE2, 192, true, LAYOUT_MPEC8U64},
    {0x204, XE_LPG, AFTER_XE2, 128, true, LAYOUT_MPEC8U32},
    {0x10105, XE2, AFTER_XE2, 576, false, LAYOUT_PEC64U64},
    {0x1010105, XE2, AFTER_XE2, 640, false, LAYOUT_WIDE_HEADER},
    {0x105, XE2, AFTER_XE2, 320, false, LAYOUT_WIDE_HEADER},
    {0x10505, XE2, AFTER_XE2, 320, false, LAYOUT_WIDE_HEADER},
    {0x505, XE2, AFTER_XE2, 192, false, LAYOUT_WIDE_HEADER},
    {0x10605, XE2, AFTER_XE2, 320, false, LAYOUT_WIDE_HEADER},
    {0x605, XE2, AFTER_XE2, 192, false, LAYOUT_WIDE_HEADER},
    {0x10305, XE2, AFTER_XE2, 320, false, LAYOUT_WIDE_HEADER},
    {0x10405, XE2, AFTER_XE2, 320, false, LAYOUT_WIDE_HEADER},
    {0},
};

static bool value_is_valid(const struct gpu *gpu, uint32_t property, uint64_t value)
{
    switch (property) {
    case PROPERTY_UNIT:
        return value < gpu_unit_count(gpu);
    case PROPERTY_FORMAT:
        return stream_find_format(formats, gpu, value);
    case PROPERTY_EXPONENT:
        return value <= MAX_EXPONENT;
    default:
        return property > 0 && property < PROPERTY_END;
    }
}

static int read_chain(const struct gpu *gpu, const struct property_link *link,
                      struct properties *properties)
{
    if (!link)
        return -EFAULT;
    for (int count = 0; link; link = user_pointer(link->next)) {
        if (count++ == MAX_CHAIN)
            return -E2BIG;
        if (link->name || link->pad || link->pad2 ||
            !value_is_valid(gpu, link->property, link->value))
            return -EINVAL;
        properties->given |= 1U << link->property;
        properties->values[link->property] = link->value;
    }
    return 0;
}

static int open_stream(struct gpu *gpu, const struct property_link *chain)
{
    struct properties properties = {0};
    const uint64_t *values = properties.values;
    int result = read_chain(gpu, chain, &properties);
    if (result < 0)
        return result;
    if (values[PROPERTY_QUEUE])
        return -ENOENT; /* no exec queue can be created here */
    if (values[PROPERTY_NO_PREEMPT])
        return -EINVAL;
    if (driver_refuses_caller(gpu))
        return -EACCES;
    struct stream_request request = {
        .unit = (unsigned)values[PROPERTY_UNIT],
        .config_id = values[PROPERTY_METRIC_SET],
        .poll_ns = USUAL_POLL_NS,
        .sampled = values[PROPERTY_SAMPLE],
        .disabled = values[PROPERTY_DISABLED],
    };
    if (was_given(&properties, PROPERTY_FORMAT))
        request.format = stream_find_format(formats, gpu, values[PROPERTY_FORMAT]);
    if (was_given(&properties, PROPERTY_EXPONENT))
        request.period = UINT64_C(2) << values[PROPERTY_EXPONENT];
    if (!request.sampled || !request.format || request.format->media != (request.unit != 0) ||
        values[PROPERTY_SYNC_COUNT])
        return -EINVAL;
    return stream_open(gpu, &request);
}

static int add_config(struct gpu *gpu, const struct config_request *request)
{
    if (request->extensions || !request->registers || !request->register_count ||
        !config_uuid_is_valid(request->uuid))
        return -EINVAL;
    struct oa_config config = {0};
    int result =
        config_add_registers(&config, gpu, LIST_ANY, request->registers, request->register_count);
    return result < 0 ? result : config_store(gpu, &config, request->uuid);
}

int xe_observation(struct gpu *gpu, void *argument)
{
    const struct observation *request = argument;
    const void *parameter = user_pointer(request->parameter);
    if (machine->faults[FAULT_OLD_KERNEL] || request->extensions || request->type ||
        request->operation > OPERATION_REMOVE_CONFIG)
        return -EINVAL;
    if (!gpu->has_oa)
        return -ENODEV;
    if (request->operation == OPERATION_OPEN)
        return open_stream(gpu, parameter);
    if (driver_refuses_caller(gpu))
        return -EACCES;
    if (!parameter)
        return -EFAULT;
    return request->operation == OPERATION_ADD_CONFIG
               ? add_config(gpu, parameter)
               : config_remove(gpu, *(const uint64_t *)parameter);
}

static int change_config(struct unit unit, const struct property_link *chain)
{
    const uint32_t allowed =
        1 << PROPERTY_METRIC_SET | 1 << PROPERTY_SYNC_COUNT | 1 << PROPERTY_SYNCS;
    struct properties properties = {0};
    int result = read_chain(unit.gpu, chain, &properties);
    if (result < 0)
        return result;
    if (properties.given & ~allowed)
        return -EINVAL;
    int previous = stream_load_config(unit, properties.values[PROPERTY_METRIC_SET]);
    return previous < 0 ? -ENODEV : previous;
}

int xe_oa_ioctl(struct unit unit, uint32_t request, void *argument)
{
    if (request == STREAM_CONFIG)
        return change_config(unit, argument);
    if (request != STREAM_STATUS && request != STREAM_INFO)
        return -EINVAL;
    if (!argument)
        return -EFAULT;
    *(struct stream_answer *)argument =
        (struct stream_answer){.value = request == STREAM_INFO ? RING_BYTES : unit.stream->status};
    return 0;
}

ssize_t xe_oa_read(struct unit unit, uint8_t *buffer, size_t size, bool blocking)
{
    if (blocking && !unit.stream->period)
        return -EINVAL;
    stream_update_tail(unit, true);
    enum stream_loss losses = stream_losses(unit);
    unit.stream->status = losses;
    if (!losses)
        return stream_deliver(unit, "", 0, buffer, size);
    stream_losses_told(unit, losses);
    return -EIO;
}
