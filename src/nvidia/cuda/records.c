#include "nvidia/cuda/records.h"

#include <string.h>

#include "base/array.h"
#include "nvidia/cuda/calls.h"
#include "nvidia/cuda/devices.h"
#include "nvidia/cuda/kernel_names.h"

/* Later versions of these records only add members at the end. */
typedef CUpti_ActivityKernel9 kernel_record;
typedef CUpti_ActivityMemcpy5 copy_record;
typedef CUpti_ActivityMemcpyPtoP4 peer_copy_record;
typedef CUpti_ActivityMemset4 fill_record;

void records_warn_of_loss(void)
{
    static _Atomic bool warned;
    if (!warned)
        channel_warn(WARN_CUDA_SPANS_LOST,
                     "CUPTI lost or could not time some kernels, so their counts and times are too "
                     "low; have the program wait for the GPU before it exits");
    warned = true;
}

/* What every kind of record has, each at places of its own. */
struct execution {
    uint32_t device, stream, correlation;
    uint64_t start_ns, end_ns;
};

#define EXECUTION_OF(record)                                                                       \
    ((struct execution){(record)->deviceId, (record)->streamId, (record)->correlationId,           \
                        (record)->start, (record)->end})

static void send(struct span *span, struct execution execution)
{
    if (!execution.start_ns || execution.end_ns < execution.start_ns) {
        records_warn_of_loss();
        return;
    }
    device_describe(execution.device, span);
    calls_describe(execution.correlation, span);
    span->queue = execution.stream;
    span->start_ns = (int64_t)execution.start_ns;
    span->end_ns = (int64_t)execution.end_ns;
    channel_send_span(span);
}

static void send_kernel(const CUpti_Activity *record)
{
    static _Atomic span_name grid_name, block_name;
    const kernel_record *kernel = (const kernel_record *)record;
    const uint64_t grid[] = {(uint64_t)kernel->gridX, (uint64_t)kernel->gridY,
                             (uint64_t)kernel->gridZ};
    const uint64_t block[] = {(uint64_t)kernel->blockX, (uint64_t)kernel->blockY,
                              (uint64_t)kernel->blockZ};
    const struct span_argument arguments[] = {
        {cached_name(&grid_name, "grid"), ARGUMENT_UNSIGNED_LIST, {.list = grid}, LENGTH(grid)},
        {cached_name(&block_name, "block"), ARGUMENT_UNSIGNED_LIST, {.list = block}, LENGTH(block)},
    };
    struct span span = {.kind = SPAN_KERNEL,
                        .name = kernel_name(kernel->name),
                        .arguments = arguments,
                        .argument_count = LENGTH(arguments)};
    send(&span, EXECUTION_OF(kernel));
}

static span_name copy_name(uint8_t kind)
{
    static const char *const names[] = {
        [CUPTI_ACTIVITY_MEMCPY_KIND_HTOD] = "memcpy to device",
        [CUPTI_ACTIVITY_MEMCPY_KIND_DTOH] = "memcpy to host",
        [CUPTI_ACTIVITY_MEMCPY_KIND_DTOD] = "memcpy on device",
        [CUPTI_ACTIVITY_MEMCPY_KIND_PTOP] = "memcpy between devices",
    };
    return channel_name(kind < LENGTH(names) && names[kind] ? names[kind] : "memcpy");
}

static void send_copy(const CUpti_Activity *record)
{
    const copy_record *copy = (const copy_record *)record;
    struct span span = {SPAN_TRANSFER, copy_name(copy->copyKind), .bytes = copy->bytes};
    send(&span, EXECUTION_OF(copy));
}

/* It counts once, for the GPU whose stream made it. */
static void send_peer_copy(const CUpti_Activity *record)
{
    const peer_copy_record *copy = (const peer_copy_record *)record;
    struct span span = {SPAN_TRANSFER, copy_name(copy->copyKind), .bytes = copy->bytes};
    send(&span, EXECUTION_OF(copy));
}

static void send_fill(const CUpti_Activity *record)
{
    const fill_record *fill = (const fill_record *)record;
    struct span span = {SPAN_TRANSFER, channel_name("memset"), .bytes = fill->bytes};
    send(&span, EXECUTION_OF(fill));
}

static const struct record_kind {
    CUpti_ActivityKind kind;
    void (*send)(const CUpti_Activity *record);
    size_t start_offset; /* the end follows the start */
} kinds[] = {
    {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, send_kernel, offsetof(kernel_record, start)},
    {CUPTI_ACTIVITY_KIND_MEMCPY, send_copy, offsetof(copy_record, start)},
    {CUPTI_ACTIVITY_KIND_MEMCPY2, send_peer_copy, offsetof(peer_copy_record, start)},
    {CUPTI_ACTIVITY_KIND_MEMSET, send_fill, offsetof(fill_record, start)},
};

static const struct record_kind *kind_of(const CUpti_Activity *record)
{
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (kinds[i].kind == record->kind)
            return &kinds[i];
    return NULL;
}

bool records_enable(struct refusal *refusal)
{
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (!CUPTI(refusal, cuptiActivityEnable, kinds[i].kind))
            return false;
    return true;
}

bool records_has_times(const CUpti_Activity *record)
{
    const struct record_kind *kind = kind_of(record);
    uint64_t times[2] = {0};
    if (kind)
        memcpy(times, (const uint8_t *)record + kind->start_offset, sizeof times);
    return times[0] && times[1];
}

void records_send(const CUpti_Activity *record)
{
    const struct record_kind *kind = kind_of(record);
    if (kind) {
        kind->send(record);
        return;
    }
    static _Atomic bool warned;
    if (!warned)
        channel_warn(WARN_UNTRACED_WORK,
                     "CUPTI reported work of a kind that gpuprof does not know (activity kind %d), "
                     "which is left out",
                     (int)record->kind);
    warned = true;
}
