#include "source/oa/relay.h"

#include <errno.h>
#include <poll.h>

#include "base/bytes.h"
#include "base/clock.h"

#define CORRELATION_PERIOD_NS (100 * NS_PER_MS)
/* Beyond the two periods in which a report must come. */
#define FIRST_REPORT_PATIENCE_NS NS_PER_S
#define LAST_REPORT_PATIENCE_NS (100 * NS_PER_MS)

enum { CORRELATION_TRIES = 3, REPORT_POLL_MS = 5 };

static bool fail_stream(const struct oa_relay *relay, int result, struct error *error)
{
    return fail_measure(error,
                        "lost the counter stream of %s: %s; the GPU was removed, unbound or hung: "
                        "see which with: sudo dmesg",
                        relay->stream->device.gpu.name, strerror(-result));
}

/* Keeps the quickest of a few tries, since being preempted in one spoils it. */
static bool correlate(struct oa_relay *relay, struct correlation *best, struct error *error)
{
    int64_t best_spread_ns = 0;
    for (int try = 0; try < CORRELATION_TRIES; try++) {
        struct correlation correlation;
        int64_t spread_ns;
        int result = relay->stream->driver->correlate(relay->stream, &correlation, &spread_ns);
        if (result < 0)
            return fail_stream(relay, result, error);
        if (try == 0 || spread_ns < best_spread_ns) {
            *best = correlation;
            best_spread_ns = spread_ns;
        }
    }
    relay->correlation_due_ns = best->cpu_ns + CORRELATION_PERIOD_NS;
    return true;
}

bool oa_relay_write_correlation(struct oa_relay *relay, struct record_sink *sink,
                                struct error *error)
{
    struct correlation now;
    return correlate(relay, &now, error) &&
           record_write_correlation(sink, relay->stream->driver->dialect, now, error);
}

static bool write_hole(struct oa_relay *relay, struct record_sink *sink, struct error *error)
{
    /* Taken first: the sink may block for longer than a timestamp takes to wrap. */
    struct correlation now;
    return correlate(relay, &now, error) && record_write_loss(sink, RECORD_BUFFER_LOST, error) &&
           record_write_correlation(sink, relay->stream->driver->dialect, now, error);
}

static bool write_batch(struct oa_relay *relay, const struct oa_batch *batch,
                        struct record_sink *sink, struct error *error)
{
    relay->tally->lost_buffers += batch->buffer_lost;
    if (batch->buffer_lost && !write_hole(relay, sink, error))
        return false;
    relay->tally->lost_reports += batch->report_lost;
    if (batch->report_lost && !record_write_loss(sink, RECORD_REPORT_LOST, error))
        return false;
    if (!batch->size)
        return true;
    const struct oa_layout *layout = relay->stream->layout;
    bool framed = relay->stream->driver->frames_reports;
    size_t count = batch->size / (layout->size + (framed ? sizeof(struct record_header) : 0));
    const uint8_t *newest = batch->reports + batch->size - layout->size;
    relay->newest_timestamp = load_u32(newest + layout->runs[SLOT_TIME].offset);
    relay->has_report = true;
    relay->tally->reports += count;
    return framed ? sink->write(sink, batch->reports, batch->size, error)
                  : record_write_samples(sink, batch->reports, count, layout->size, error);
}

static void hear(struct oa_relay *relay)
{
    relay->heard_ns = clock_now_ns();
    relay->quiet_ns = 0;
}

/* Takes a ring's worth at most, so that a stream that outruns us cannot keep us here. */
bool oa_relay_write_waiting(struct oa_relay *relay, struct record_sink *sink, struct error *error)
{
    for (int reads = 0; reads < 2 * OA_RING_BYTES / OA_READ_SIZE; reads++) {
        struct oa_batch batch;
        /* Taken before the read, so that our own delays never count as the unit's silence. */
        relay->quiet_ns = clock_now_ns() - relay->heard_ns;
        int result =
            relay->stream->driver->read(relay->stream, relay->buffer, OA_READ_SIZE, &batch);
        if (result < 0)
            return result == -EAGAIN || fail_stream(relay, result, error);
        if (!write_batch(relay, &batch, sink, error))
            return false;
        hear(relay);
        bool emptied_ring = batch.size > 0 && batch.size < OA_READ_SIZE / 2;
        if (emptied_ring)
            break;
    }
    return true;
}

/* `since` is on the report clock. NULL stands for any time. */
static bool has_report_since(const struct oa_relay *relay, const uint32_t *since)
{
    return relay->has_report && (!since || (int32_t)(relay->newest_timestamp - *since) >= 0);
}

/* Writes reports until it has written such a one, or its patience ends. */
static bool await_report(struct oa_relay *relay, const uint32_t *since, int64_t patience_ns,
                         struct record_sink *sink, struct error *error)
{
    int64_t deadline_ns = clock_now_ns() + 2 * relay->stream->period_ns + patience_ns;
    for (;;) {
        bool is_last_try = clock_now_ns() > deadline_ns;
        if (!oa_relay_write_waiting(relay, sink, error))
            return false;
        if (is_last_try || has_report_since(relay, since))
            return true;
        poll(&(struct pollfd){.fd = relay->stream->fd, .events = POLLIN}, 1, REPORT_POLL_MS);
    }
}

bool oa_relay_enable(struct oa_relay *relay, struct record_sink *sink, struct error *error)
{
    if (!oa_relay_write_correlation(relay, sink, error))
        return false;
    int result = oa_ioctl(relay->stream->fd, OA_STREAM_ENABLE, NULL);
    hear(relay);
    return result >= 0 || fail_stream(relay, result, error);
}

bool oa_relay_await_first(struct oa_relay *relay, struct record_sink *sink, struct error *error)
{
    return await_report(relay, NULL, FIRST_REPORT_PATIENCE_NS, sink, error);
}

/* A late report is not enough to tell of silence: i915's media unit has no clock that we can read.
 */
bool oa_relay_await_last(struct oa_relay *relay, bool *is_silent, struct record_sink *sink,
                         struct error *error)
{
    struct correlation now;
    if (!correlate(relay, &now, error))
        return false;
    const struct gpu *gpu = &relay->stream->device.gpu;
    uint32_t end =
        (uint32_t)scale_u64(now.engine_ticks, gpu->report_clock_hz, gpu->engine_clock_hz);
    if (!await_report(relay, &end, LAST_REPORT_PATIENCE_NS, sink, error))
        return false;
    int64_t limit_ns = relay->stream->period_ns + LAST_REPORT_PATIENCE_NS / 2;
    *is_silent = !has_report_since(relay, &end) && relay->quiet_ns > limit_ns;
    return true;
}

bool oa_relay_write_pause(struct oa_relay *relay, const struct warning *cause,
                          struct record_sink *sink, struct error *error)
{
    relay->has_report = false;
    return record_write_pause(sink, cause, error) && write_hole(relay, sink, error);
}
