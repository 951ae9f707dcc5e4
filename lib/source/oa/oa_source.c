/* Keeps an OA stream running: it is opened anew after silence, and closed while the system sleeps.
 */
#include "source/oa/oa_source.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"
#include "metrics/catalogue.h"
#include "source/oa/relay.h"
#include "source/oa/sleep_watch.h"
#include "source/oa/stream.h"

#define DEFAULT_PERIOD_NS NS_PER_MS
/* The kernel would wake us every 5 ms. Fewer and larger reads cost less. */
#define LONGEST_DRAIN_PERIOD_NS (25 * NS_PER_MS)
#define REOPEN_PERIOD_NS (250 * NS_PER_MS)

enum { DRAINS_PER_RING = 8 };

struct oa_source {
    struct source source;
    struct oa_stream stream;
    struct metric_set *set;
    struct sleep_watch sleep;
    int64_t reopen_due_ns;
    const struct warning *last_cause; /* of a hole */
    bool told_of_refusal;
    struct oa_relay relay;
};

static const struct warning silence = {
    .id = WARN_COUNTERS_SILENT,
    .message =
        "the GPU stopped sending reports, as it does after a reset or a suspend, and the counters "
        "leave that time out; see why with: sudo dmesg"};
static const struct warning system_sleep = {
    .id = WARN_SYSTEM_SLEPT,
    .message = "the counters were closed while the system slept, and leave that time out"};

static const struct warning unit_taken = {
    .id = WARN_COUNTERS_SILENT,
    .message = "the counters could not be opened for a set's turn, and leave that time out"};

static bool is_open(const struct oa_source *oa)
{
    return oa->stream.fd >= 0;
}

/* A stream that has given nothing since its last hole only makes that hole longer. */
static bool close_for(struct oa_source *oa, const struct warning *cause, _Atomic uint64_t *count,
                      struct record_sink *sink, struct error *error)
{
    oa_stream_release_unit(&oa->stream);
    if (!oa->relay.has_report && cause == oa->last_cause)
        return true;
    oa->last_cause = cause;
    ++*count;
    return oa_relay_write_pause(&oa->relay, cause, sink, error);
}

static bool close_for_silence(struct oa_source *oa, struct record_sink *sink, struct error *error)
{
    return close_for(oa, &silence, &oa->relay.tally->silences, sink, error);
}

static bool tell_of_refusal(struct oa_source *oa, int refusal, struct record_sink *sink,
                            struct error *error)
{
    struct error why;
    struct warning warning = {.id = WARN_COUNTERS_SILENT};
    oa_explain_refusal(&oa->stream, refusal, &why);
    text_append(warning.message, sizeof warning.message,
                "the counters could not be opened again for a time, which they leave out: %s",
                why.message);
    oa->told_of_refusal = true;
    return record_write_warning(sink, &warning, error);
}

/* Only a new stream programs the unit again. Another program may have it meanwhile. */
static bool reopen(struct oa_source *oa, struct record_sink *sink, struct error *error)
{
    if (clock_now_ns() < oa->reopen_due_ns)
        return true;
    int result = oa_stream_take_unit(&oa->stream);
    if (result == 0)
        return oa_relay_enable(&oa->relay, sink, error);
    oa->reopen_due_ns = clock_now_ns() + REOPEN_PERIOD_NS;
    return oa->told_of_refusal || tell_of_refusal(oa, -result, sink, error);
}

/* i915 does not finish suspending while a stream is open, and neither driver restores one. */
static bool make_way_for_sleep(struct oa_source *oa, struct record_sink *sink, struct error *error)
{
    bool is_closed =
        !is_open(oa) || close_for(oa, &system_sleep, &oa->relay.tally->sleeps, sink, error);
    sleep_watch_allow(&oa->sleep);
    return is_closed;
}

static bool tend_stream(struct oa_source *oa, struct record_sink *sink, struct error *error)
{
    if (sleep_watch_poll(&oa->sleep))
        return make_way_for_sleep(oa, sink, error);
    bool is_silent = is_open(oa) && oa->relay.quiet_ns > silence_limit_ns(oa->stream.period_ns);
    return (!is_silent || close_for_silence(oa, sink, error)) &&
           (is_open(oa) || reopen(oa, sink, error));
}

static void schedule_drain(struct oa_source *oa)
{
    int64_t ring_ns = OA_RING_BYTES / oa->stream.layout->size * oa->stream.period_ns;
    oa->source.due_ns = clock_now_ns() + MIN(ring_ns / DRAINS_PER_RING, LONGEST_DRAIN_PERIOD_NS);
}

static bool start(struct source *source, struct record_sink *sink, struct error *error)
{
    struct oa_source *oa = CONTAINER_OF(source, struct oa_source, source);
    if (!oa_relay_enable(&oa->relay, sink, error) || !oa_relay_await_first(&oa->relay, sink, error))
        return false;
    schedule_drain(oa);
    return oa->relay.has_report ||
           fail_measure(
               error, "%s sends no reports, although one is due every %s; see why with: sudo dmesg",
               oa->stream.device.gpu.name, quantity_duration(oa->stream.period_ns).text);
}

/*
 * The correlation follows the reports, so that it stays near in time to those on either side.
 * Correlations go on through a hole, and tell a live reader how far it has grown.
 */
static bool drain(struct source *source, struct record_sink *sink, struct error *error)
{
    struct oa_source *oa = CONTAINER_OF(source, struct oa_source, source);
    schedule_drain(oa);
    return (!is_open(oa) || oa_relay_write_waiting(&oa->relay, sink, error)) &&
           tend_stream(oa, sink, error) &&
           (clock_now_ns() < oa->relay.correlation_due_ns ||
            oa_relay_write_correlation(&oa->relay, sink, error));
}

/* What happened up to now shows only in the next report. */
static bool finish(struct source *source, struct record_sink *sink, struct error *error)
{
    struct oa_source *oa = CONTAINER_OF(source, struct oa_source, source);
    bool is_silent = false;
    bool written = (!is_open(oa) || oa_relay_await_last(&oa->relay, &is_silent, sink, error)) &&
                   (!is_silent || close_for_silence(oa, sink, error)) &&
                   oa_relay_write_correlation(&oa->relay, sink, error);
    /* Nobody listens to logind from here on, and the source may be closed much later. */
    oa_stream_release_unit(&oa->stream);
    sleep_watch_close(&oa->sleep);
    return written;
}

static void close_source(struct source *source)
{
    struct oa_source *oa = CONTAINER_OF(source, struct oa_source, source);
    oa_stream_close(&oa->stream);
    sleep_watch_close(&oa->sleep);
    metric_set_free(oa->set);
    free(oa);
}

/* Closing and opening is the one way that waits for the new set's registers on every driver. */
static bool rest(struct source *source, struct record_sink *sink, struct error *error)
{
    source->due_ns = NEVER_DUE;
    return finish(source, sink, error);
}

static bool resume(struct source *source, struct record_sink *sink, struct error *error)
{
    struct oa_source *oa = CONTAINER_OF(source, struct oa_source, source);
    oa->reopen_due_ns = 0;
    oa->last_cause = NULL;
    oa->relay.has_report = false;
    sleep_watch_open(&oa->sleep);
    schedule_drain(oa);
    if (!reopen(oa, sink, error))
        return false;
    /* Another program may have taken the unit in between. */
    return is_open(oa) ? oa_relay_await_first(&oa->relay, sink, error)
                       : oa_relay_write_pause(&oa->relay, &unit_taken, sink, error);
}

static const struct source_ops oa_ops = {start, drain, finish, close_source, rest, resume};

struct source *oa_open(const struct counter_request *request, struct stream *stream,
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
    oa->set = set;
    oa->relay.stream = &oa->stream;
    oa->relay.tally = request->tally;
    sleep_watch_open(&oa->sleep);
    int64_t period_ns = request->period_ns ? request->period_ns : DEFAULT_PERIOD_NS;
    if (!oa_stream_open(&oa->stream, request->device, set, period_ns, warnings, error)) {
        close_source(&oa->source);
        return NULL;
    }
    if (request->starts_resting) {
        oa_stream_release_unit(&oa->stream);
        sleep_watch_close(&oa->sleep);
    }
    *stream = (struct stream){oa->stream.device.gpu, oa->stream.layout, set,
                              oa->stream.driver->dialect, oa->stream.period_ns};
    return &oa->source;
}
