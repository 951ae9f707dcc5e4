/* Turns an OA stream into records: reports, losses and the correlations that date them. */
#include "source/oa/oa_source.h"

#include <errno.h>
#include <poll.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/unit.h"
#include "metrics/catalogue.h"
#include "source/oa/stream.h"

#define DEFAULT_PERIOD_NS NS_PER_MS
#define CORRELATION_PERIOD_NS (100 * NS_PER_MS)
/* The kernel would wake us every 5 ms. Fewer and larger reads cost less. */
#define LONGEST_DRAIN_PERIOD_NS (25 * NS_PER_MS)
/* Beyond the two periods in which a report must come. */
#define FIRST_REPORT_PATIENCE_NS NS_PER_S
#define LAST_REPORT_PATIENCE_NS (100 * NS_PER_MS)

enum {
    READ_SIZE = 256 << 10, /* stays in the CPU's cache on its way to the sink */
    DRAINS_PER_RING = 8,
    CORRELATION_TRIES = 3,
    REPORT_POLL_MS = 5,
};

struct oa_source {
    struct source source;
    struct oa_stream stream;
    struct device device;
    struct metric_set *set;
    struct counter_tally *tally;
    int64_t correlation_due_ns;
    bool has_report;
    uint32_t newest_timestamp;
    uint8_t buffer[READ_SIZE];
};

static bool fail_stream(const struct oa_source *oa, int result, struct error *error)
{
    return fail_measure(error,
                        "lost the counter stream of %s: %s; the GPU was removed, unbound or hung: "
                        "see which with: sudo dmesg",
                        oa->device.gpu.name, strerror(-result));
}

/* Keeps the quickest of a few tries, since being preempted in one spoils it. */
static bool correlate(struct oa_source *oa, struct correlation *best, struct error *error)
{
    int64_t best_spread_ns = 0;
    for (int try = 0; try < CORRELATION_TRIES; try++) {
        struct correlation correlation;
        int64_t spread_ns;
        int result = oa->stream.driver->correlate(&oa->stream, &correlation, &spread_ns);
        if (result < 0)
            return fail_stream(oa, result, error);
        if (try == 0 || spread_ns < best_spread_ns) {
            *best = correlation;
            best_spread_ns = spread_ns;
        }
    }
    oa->correlation_due_ns = best->cpu_ns + CORRELATION_PERIOD_NS;
    return true;
}

static bool write_correlation(struct oa_source *oa, struct record_sink *sink, struct error *error)
{
    struct correlation now;
    return correlate(oa, &now, error) &&
           record_write_correlation(sink, oa->stream.driver->dialect, now, error);
}

static bool write_hole(struct oa_source *oa, struct record_sink *sink, struct error *error)
{
    /* Taken first: the sink may block for longer than a timestamp takes to wrap. */
    struct correlation now;
    oa->tally->lost_buffers++;
    return correlate(oa, &now, error) && record_write_loss(sink, RECORD_BUFFER_LOST, error) &&
           record_write_correlation(sink, oa->stream.driver->dialect, now, error);
}

static bool write_batch(struct oa_source *oa, const struct oa_batch *batch,
                        struct record_sink *sink, struct error *error)
{
    if (batch->buffer_lost && !write_hole(oa, sink, error))
        return false;
    oa->tally->lost_reports += batch->report_lost;
    if (batch->report_lost && !record_write_loss(sink, RECORD_REPORT_LOST, error))
        return false;
    if (!batch->size)
        return true;
    const struct oa_layout *layout = oa->stream.layout;
    bool framed = oa->stream.driver->frames_reports;
    size_t count = batch->size / (layout->size + (framed ? sizeof(struct record_header) : 0));
    const uint8_t *newest = batch->reports + batch->size - layout->size;
    oa->newest_timestamp = load_u32(newest + layout->runs[SLOT_TIME].offset);
    oa->has_report = true;
    oa->tally->reports += count;
    return framed ? sink->write(sink, batch->reports, batch->size, error)
                  : record_write_samples(sink, batch->reports, count, layout->size, error);
}

/* Takes a ring's worth at most, so that a stream that outruns us cannot keep us here. */
static bool write_waiting(struct oa_source *oa, struct record_sink *sink, struct error *error)
{
    for (int reads = 0; reads < 2 * OA_RING_BYTES / READ_SIZE; reads++) {
        struct oa_batch batch;
        int result = oa->stream.driver->read(&oa->stream, oa->buffer, READ_SIZE, &batch);
        if (result < 0)
            return result == -EAGAIN || fail_stream(oa, result, error);
        if (!write_batch(oa, &batch, sink, error))
            return false;
        bool emptied_ring = batch.size > 0 && batch.size < READ_SIZE / 2;
        if (emptied_ring)
            break;
    }
    return true;
}

/* `since` is on the report clock. NULL stands for any time. */
static bool has_report_since(const struct oa_source *oa, const uint32_t *since)
{
    return oa->has_report && (!since || (int32_t)(oa->newest_timestamp - *since) >= 0);
}

/* Writes reports until it has written such a one, or its patience ends. */
static bool await_report(struct oa_source *oa, const uint32_t *since, int64_t patience_ns,
                         struct record_sink *sink, struct error *error)
{
    int64_t deadline_ns = clock_now_ns() + 2 * oa->stream.period_ns + patience_ns;
    for (;;) {
        bool is_last_try = clock_now_ns() > deadline_ns;
        if (!write_waiting(oa, sink, error))
            return false;
        if (is_last_try || has_report_since(oa, since))
            return true;
        poll(&(struct pollfd){.fd = oa->stream.fd, .events = POLLIN}, 1, REPORT_POLL_MS);
    }
}

static void schedule_drain(struct oa_source *oa)
{
    int64_t ring_ns = OA_RING_BYTES / oa->stream.layout->size * oa->stream.period_ns;
    oa->source.due_ns = clock_now_ns() + MIN(ring_ns / DRAINS_PER_RING, LONGEST_DRAIN_PERIOD_NS);
}

static bool start(struct source *source, struct record_sink *sink, struct error *error)
{
    struct oa_source *oa = CONTAINER_OF(source, struct oa_source, source);
    if (!write_correlation(oa, sink, error))
        return false;
    int result = oa->stream.driver->enable(&oa->stream);
    if (result < 0)
        return fail_stream(oa, result, error);
    if (!await_report(oa, NULL, FIRST_REPORT_PATIENCE_NS, sink, error))
        return false;
    schedule_drain(oa);
    return oa->has_report ||
           fail_measure(
               error, "%s sends no reports, although one is due every %s; see why with: sudo dmesg",
               oa->device.gpu.name, quantity_duration(oa->stream.period_ns).text);
}

/* The correlation follows the reports, so that it stays near in time to those on either side. */
static bool drain(struct source *source, struct record_sink *sink, struct error *error)
{
    struct oa_source *oa = CONTAINER_OF(source, struct oa_source, source);
    schedule_drain(oa);
    return write_waiting(oa, sink, error) &&
           (clock_now_ns() < oa->correlation_due_ns || write_correlation(oa, sink, error));
}

/* What happened up to now shows only in the next report. */
static bool finish(struct source *source, struct record_sink *sink, struct error *error)
{
    struct oa_source *oa = CONTAINER_OF(source, struct oa_source, source);
    const struct gpu *gpu = &oa->device.gpu;
    struct correlation now;
    if (!correlate(oa, &now, error))
        return false;
    uint32_t end =
        (uint32_t)scale_u64(now.engine_ticks, gpu->report_clock_hz, gpu->engine_clock_hz);
    return await_report(oa, &end, LAST_REPORT_PATIENCE_NS, sink, error) &&
           write_correlation(oa, sink, error);
}

static void close_source(struct source *source)
{
    struct oa_source *oa = CONTAINER_OF(source, struct oa_source, source);
    oa_stream_close(&oa->stream);
    metric_set_free(oa->set);
    free(oa);
}

static const struct source_ops oa_ops = {start, drain, finish, close_source};

struct source *oa_open(const struct counter_request *request, struct recording_header *header,
                       struct warnings *warnings, struct error *error)
{
    const struct gpu *gpu = &request->device->gpu;
    const struct catalogue_query query = {request->catalogue, gpu->platform, gpu->driver};
    struct metric_set *set = catalogue_load(&query, request->set, error);
    if (!set)
        return NULL;
    struct oa_source *oa = calloc(1, sizeof *oa);
    if (!oa) {
        metric_set_free(set);
        (void)fail_no_memory(error);
        return NULL;
    }
    oa->source = (struct source){.ops = &oa_ops, .fd = -1, .due_ns = NEVER_DUE};
    oa->device = *request->device;
    oa->set = set;
    oa->tally = request->tally;
    int64_t period_ns = request->period_ns ? request->period_ns : DEFAULT_PERIOD_NS;
    if (!oa_stream_open(&oa->stream, &oa->device, set, period_ns, warnings, error)) {
        close_source(&oa->source);
        return NULL;
    }
    header->gpu = oa->device.gpu;
    header->layout = oa->stream.layout;
    header->set = set;
    header->dialect = oa->stream.driver->dialect;
    header->period_ns = oa->stream.period_ns;
    return &oa->source;
}
