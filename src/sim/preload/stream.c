#include "sim/preload/stream.h"

#include "base/array.h"
#include "base/clock.h"
#include "sim/preload/handle.h"

#define NO_TICK UINT64_MAX
#define AT_ONCE 0

/* An injected overflow leaves a hole of at least this many periods and milliseconds. */
enum { HOLE_PERIODS = 4, HOLE_MS = 30 };

struct event {
    uint64_t tick;
    uint32_t reasons;
};

void stream_restart(struct unit unit)
{
    struct oa_stream *stream = unit.stream;
    stream->start = stream->cursor = stream->tail = gpu_tick_now(unit.gpu);
    stream->losses_told = stream->overflow_at = stream->status = 0;
    stream->chained = false;
}

void stream_enable(struct unit unit)
{
    if (unit.stream->enabled)
        return;
    unit.stream->enabled = true;
    unit.stream->enabled_ns = clock_now_ns();
    stream_restart(unit);
    stream_arm(unit);
}

static bool sees_switches(struct unit unit)
{
    return unit.id == UNIT_RENDER && unit.gpu->workload.switches;
}

static unsigned context_at(struct unit unit, struct moment moment)
{
    const struct workload *workload = &unit.gpu->workload;
    if (unit.id == UNIT_RENDER)
        return moment.phase->context;
    return workload->plays_video ? workload_last_context(workload) : NO_CONTEXT;
}

/* From DG2 on only a switch report shows idleness, so a stream that starts idle starts with one. */
static bool must_announce_idleness(struct unit unit)
{
    return !unit.stream->chained && gpu_chip(unit.gpu)->version >= XE_HPG &&
           context_at(unit, workload_at(&unit.gpu->workload, unit.stream->cursor + 1)) ==
               NO_CONTEXT;
}

static uint64_t timer_reports_until(const struct oa_stream *stream, uint64_t tick)
{
    return stream->period ? (tick - stream->start) / stream->period : 0;
}

static struct moment cursor_moment(struct unit unit)
{
    return workload_at(&unit.gpu->workload, unit.stream->cursor);
}

/* `now` is the cursor's moment. */
static struct event next_event(struct unit unit, struct moment now)
{
    const struct oa_stream *stream = unit.stream;
    uint64_t timer = NO_TICK, change = NO_TICK;
    if (stream->silent)
        return (struct event){NO_TICK, 0};
    if (stream->period)
        timer = stream->start + (timer_reports_until(stream, stream->cursor) + 1) * stream->period;
    if (must_announce_idleness(unit))
        change = stream->cursor + 1;
    else if (sees_switches(unit))
        change = stream->cursor - now.ticks_into_phase + now.phase->end - now.phase->start;
    return (struct event){MIN(timer, change), (timer <= change ? REASON_TIMER : 0) |
                                                  (change <= timer ? REASON_CONTEXT_SWITCH : 0)};
}

static int64_t next_wake_ns(struct unit unit)
{
    const struct oa_stream *stream = unit.stream;
    if (unit.gpu->unplugged)
        return AT_ONCE;
    uint64_t tick =
        stream->overflow_at ? stream->overflow_at : next_event(unit, cursor_moment(unit)).tick;
    if (tick <= stream->tail)
        return AT_ONCE;
    if (tick == NO_TICK || !stream->enabled || !stream->sampled)
        return NEVER;
    int64_t due_ns = machine->boot_ns + (int64_t)gpu_ticks_to_ns(unit.gpu, tick);
    return due_ns + stream->poll_ns - (due_ns - stream->enabled_ns) % stream->poll_ns;
}

void stream_arm(struct unit unit)
{
    int64_t wake_ns = next_wake_ns(unit);
    if (wake_ns == AT_ONCE)
        handle_wake_now(unit.fd, stream_handle(unit.gpu, unit.id));
    else
        handle_wake_at(unit.fd, stream_handle(unit.gpu, unit.id), wake_ns);
}

void stream_disable(struct unit unit)
{
    if (!unit.stream->enabled)
        return;
    bool readable = next_wake_ns(unit) <= clock_now_ns();
    stream_update_tail(unit, true);
    unit.stream->enabled = false;
    if (!readable)
        handle_wake_at(unit.fd, stream_handle(unit.gpu, unit.id), NEVER);
}

void stream_update_tail(struct unit unit, bool ask_hardware)
{
    struct oa_stream *stream = unit.stream;
    if (!stream->enabled)
        return;
    int64_t now_ns = clock_now_ns();
    if (!ask_hardware)
        now_ns -= (now_ns - stream->enabled_ns) % stream->poll_ns;
    stream->tail = MAX(stream->tail, gpu_tick_at(unit.gpu, now_ns));
}

static uint64_t phases_until(const struct workload *workload, uint64_t tick)
{
    struct moment moment = workload_at(workload, tick);
    return moment.laps * workload->phase_count + (uint64_t)(moment.phase - workload->phases);
}

static uint64_t reports_waiting(struct unit unit)
{
    const struct oa_stream *stream = unit.stream;
    uint64_t count =
        timer_reports_until(stream, stream->tail) - timer_reports_until(stream, stream->cursor);
    if (sees_switches(unit))
        count += phases_until(&unit.gpu->workload, stream->tail) -
                 phases_until(&unit.gpu->workload, stream->cursor);
    return count;
}

static uint64_t reports_dropped_until(const struct oa_stream *stream, uint64_t tick)
{
    uint64_t every = machine->faults[FAULT_LOST_REPORTS];
    return every ? timer_reports_until(stream, tick) / every : 0;
}

enum stream_loss stream_losses(struct unit unit)
{
    const struct oa_stream *stream = unit.stream;
    if (stream->silent)
        return 0;
    bool overflowed = stream->overflow_at
                          ? stream->tail >= stream->overflow_at
                          : reports_waiting(unit) > RING_BYTES / stream->report_size;
    bool dropped = reports_dropped_until(stream, stream->tail) > stream->losses_told;
    return (overflowed ? LOSS_BUFFER : 0) | (dropped ? LOSS_REPORTS : 0);
}

/* The hardware writes on over the ring, and whole laps of it are gone. */
static void skip_overwritten(struct unit unit)
{
    struct oa_stream *stream = unit.stream;
    if (stream->overflow_at) {
        stream->cursor = stream->overflow_at;
    } else {
        uint64_t waiting = MAX(reports_waiting(unit), 1);
        uint64_t left = waiting % (RING_BYTES / stream->report_size);
        stream->cursor = stream->tail - scale_u64(stream->tail - stream->cursor, left, waiting);
    }
    stream->overflow_at = 0;
    stream->chained = false;
}

void stream_losses_told(struct unit unit, enum stream_loss losses)
{
    struct truth *truth = &unit.gpu->units[unit.id].truth;
    if (losses & LOSS_REPORTS) {
        truth->lost_reports++;
        unit.stream->losses_told = reports_dropped_until(unit.stream, unit.stream->tail);
    }
    if (losses & LOSS_BUFFER) {
        truth->lost_buffers++;
        skip_overwritten(unit);
    }
}

/* The interval that a report closes belongs to the context of the report before. */
static void add_to_truth(struct unit unit, uint64_t tick, const struct report *report)
{
    struct oa_stream *stream = unit.stream;
    struct truth *truth = &unit.gpu->units[unit.id].truth;
    if (truth->reports++ == 0)
        truth->first_tick = tick;
    truth->last_tick = tick;
    if (stream->chained) {
        truth->intervals[stream->chained_context]++;
        for (size_t i = 0; i < SIGNAL_COUNT; i++)
            truth->signals[stream->chained_context][i] +=
                report->signals[i] - stream->chained_signals[i];
    }
    stream->chained = true;
    stream->chained_context = report->context;
    memcpy(stream->chained_signals, report->signals, sizeof report->signals);
}

static void inject_faults(struct unit unit)
{
    struct oa_stream *stream = unit.stream;
    if (stream->delivered == machine->faults[FAULT_OVERFLOW])
        stream->overflow_at =
            stream->cursor + MAX(HOLE_PERIODS * stream->period,
                                 (uint64_t)gpu_chip(unit.gpu)->oa_hz / 1000 * HOLE_MS);
    if (stream->delivered == machine->faults[FAULT_VANISH])
        gpu_set_plugged(unit.gpu, false);
    if (stream->delivered == machine->faults[FAULT_SILENT])
        stream->silent = true;
}

static void deliver_report(struct unit unit, struct event event, struct moment moment, uint8_t *out)
{
    struct report report;
    report.timestamp = gpu_timestamp(unit.gpu, event.tick);
    report.reasons = event.reasons;
    report.context = context_at(unit, moment);
    report.mhz = unit.id ? gpu_chip(unit.gpu)->media_mhz : moment.phase->mhz;
    workload_signals(&unit.gpu->workload, moment, report.signals);
    report_write(unit.gpu, unit.id, &report, out);
    add_to_truth(unit, event.tick, &report);
    unit.stream->delivered++;
    inject_faults(unit);
}

static bool is_dropped(const struct oa_stream *stream, struct event event)
{
    return event.reasons == REASON_TIMER && reports_dropped_until(stream, event.tick) >
                                                reports_dropped_until(stream, event.tick - 1);
}

ssize_t stream_deliver(struct unit unit, const void *header, size_t header_size, uint8_t *buffer,
                       size_t size)
{
    struct oa_stream *stream = unit.stream;
    size_t used = 0, record_size = header_size + stream->report_size;
    struct moment moment = cursor_moment(unit);
    while (!stream->overflow_at && !unit.gpu->unplugged) {
        struct event event = next_event(unit, moment);
        if (event.tick > stream->tail)
            break;
        bool dropped = is_dropped(stream, event);
        if (!dropped && size - used < record_size)
            return used ? (ssize_t)used : -ENOSPC;
        moment = workload_after(&unit.gpu->workload, moment, event.tick - stream->cursor);
        stream->cursor = event.tick;
        if (dropped)
            continue;
        deliver_report(unit, event, moment, mempcpy(buffer + used, header, header_size));
        used += record_size;
    }
    return used ? (ssize_t)used : -EAGAIN;
}
