#include "nvidia/cuda/activity.h"

#include <pthread.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/quiet_threads.h"
#include "nvidia/cuda/devices.h"
#include "nvidia/cuda/kernel_names.h"

#define FLUSH_PERIOD_NS (50 * NS_PER_MS)

enum { BUFFER_SIZE = 256 << 10 };

/* Later versions of these records only add members at the end. */
typedef CUpti_ActivityKernel9 kernel_record;
typedef CUpti_ActivityMemcpy5 copy_record;
typedef CUpti_ActivityMemset4 fill_record;

static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_ended;
static pid_t owner;

static void warn_of_loss(void)
{
    static _Atomic bool warned;
    if (!warned)
        channel_warn(WARN_CUDA_SPANS_LOST,
                     "CUPTI lost or could not time some kernels, so their counts and times are too "
                     "low; have the program wait for the GPU before it exits");
    warned = true;
}

static void send(struct span *span, uint32_t device, uint32_t stream, uint64_t start_ns,
                 uint64_t end_ns)
{
    if (!device_is_recorded(device))
        return;
    if (!start_ns || end_ns < start_ns) {
        warn_of_loss();
        return;
    }
    span->device = device_name(device);
    span->queue = stream;
    span->start_ns = (int64_t)start_ns;
    span->end_ns = (int64_t)end_ns;
    channel_send_span(span);
}

static void send_kernel(const kernel_record *kernel)
{
    const uint64_t grid[] = {(uint64_t)kernel->gridX, (uint64_t)kernel->gridY,
                             (uint64_t)kernel->gridZ};
    const uint64_t block[] = {(uint64_t)kernel->blockX, (uint64_t)kernel->blockY,
                              (uint64_t)kernel->blockZ};
    const struct span_argument arguments[] = {
        {channel_name("grid"), ARGUMENT_UNSIGNED_LIST, {.list = grid}, LENGTH(grid)},
        {channel_name("block"), ARGUMENT_UNSIGNED_LIST, {.list = block}, LENGTH(block)},
    };
    struct span span = {.kind = SPAN_KERNEL,
                        .name = kernel_name(kernel->name),
                        .arguments = arguments,
                        .argument_count = LENGTH(arguments)};
    send(&span, kernel->deviceId, kernel->streamId, kernel->start, kernel->end);
}

static const char *copy_name(uint8_t kind)
{
    static const char *const names[] = {
        [CUPTI_ACTIVITY_MEMCPY_KIND_HTOD] = "memcpy to device",
        [CUPTI_ACTIVITY_MEMCPY_KIND_DTOH] = "memcpy to host",
        [CUPTI_ACTIVITY_MEMCPY_KIND_DTOD] = "memcpy on device",
    };
    return kind < LENGTH(names) && names[kind] ? names[kind] : "memcpy";
}

static void send_record(const CUpti_Activity *record)
{
    struct span span = {.kind = SPAN_TRANSFER};
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        send_kernel((const kernel_record *)record);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        const copy_record *copy = (const copy_record *)record;
        span.name = channel_name(copy_name(copy->copyKind));
        span.bytes = copy->bytes;
        send(&span, copy->deviceId, copy->streamId, copy->start, copy->end);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        const fill_record *fill = (const fill_record *)record;
        span.name = channel_name("memset");
        span.bytes = fill->bytes;
        send(&span, fill->deviceId, fill->streamId, fill->start, fill->end);
    }
}

static void lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = malloc(BUFFER_SIZE);
    *size = *buffer ? BUFFER_SIZE : 0;
    *most_records = 0;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                        size_t used)
{
    (void)size;
    for (CUpti_Activity *record = NULL;
         cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;)
        send_record(record);
    free(buffer);
    size_t dropped = 0;
    cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
    if (dropped)
        warn_of_loss();
}

/* False once the last flush is done. */
static bool flush(bool is_last)
{
    pthread_mutex_lock(&flush_lock);
    if (!has_ended)
        cuptiActivityFlushAll(is_last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
    has_ended |= is_last;
    bool goes_on = !has_ended;
    pthread_mutex_unlock(&flush_lock);
    return goes_on;
}

/* By itself, CUPTI hands over only full buffers. This gets any whose kernels have all ended. */
static void *keep_flushing(void *unused)
{
    const struct timespec pause = timespec_from_ns(FLUSH_PERIOD_NS);
    do
        nanosleep(&pause, NULL);
    while (flush(false));
    return unused;
}

/* A forked child inherits this handler, but not CUPTI's threads. */
static void flush_at_exit(void)
{
    if (getpid() != owner)
        return;
    flush(true);
    channel_count_open(-1);
}

static uint64_t timestamp(void)
{
    return (uint64_t)clock_now_ns();
}

bool activity_start(struct refusal *refusal)
{
    if (!CUPTI(refusal, cuptiActivityRegisterTimestampCallback, timestamp) ||
        !CUPTI(refusal, cuptiActivityRegisterCallbacks, lend_buffer, take_buffer) ||
        !CUPTI(refusal, cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) ||
        !CUPTI(refusal, cuptiActivityEnable, CUPTI_ACTIVITY_KIND_MEMCPY) ||
        !CUPTI(refusal, cuptiActivityEnable, CUPTI_ACTIVITY_KIND_MEMSET))
        return false;
    /* CUPTI does not tell whether it holds any records, so only the last flush settles that. */
    channel_count_open(1);
    owner = getpid();
    pthread_t thread;
    sigset_t signals = quiet_threads_begin();
    if (pthread_create(&thread, NULL, keep_flushing, NULL) == 0)
        pthread_detach(thread);
    quiet_threads_end(&signals);
    return atexit(flush_at_exit) == 0 || refuse(refusal, REFUSAL_OTHER, "atexit failed");
}
