#include "decode/decoder.h"
#include "decode/stepped_energy.h"

#include <inttypes.h>

#include "base/text.h"
#include "base/unit.h"
#include "decode/gpu_filter.h"
#include "decode/intervals.h"
#include "decode/pause.h"
#include "decode/preamble.h"
#include "platform/cards.h"

/* 73 years of uptime. Keeping times below it keeps every sum of two from overflowing. */
#define TIME_LIMIT_NS (INT64_C(1) << 61)

struct decoder {
    struct record_sink sink;
    struct decode_options options;
    struct decode_listener *listener;
    struct warnings *warnings;

    struct gpu_filter filter;
    struct preamble preamble;
    struct interval_decoder streams[STREAMS_MAX];
    size_t stream_count;
    struct interval_decoder *counters; /* those of the set on duty */
    struct pause_tracker pause;
    int64_t paused_until_ns;

    uint64_t readings;
    int64_t first_reading_ns, last_reading_ns; /* the start of the one, the end of the other */
    struct stepped_energy energy;
    struct reading reading;
    struct span_reader *spans;
    wall_step_list wall_steps;
    bool began, complete;
    uint32_t last_type;
    struct losses losses;
};

static bool reject(struct decoder *decoder, const char *damage)
{
    gpu_filter_reject(&decoder->filter, damage);
    return true;
}

static bool is_time(int64_t ns)
{
    return ns >= 0 && ns < TIME_LIMIT_NS;
}

static bool begin(struct decoder *decoder, struct error *error)
{
    struct catalogue_query query = {.folder = decoder->options.catalogue,
                                    .platform = decoder->options.platform};
    if (!preamble_complete(&decoder->preamble, gpu_filter_dialect(&decoder->filter), query,
                           decoder->warnings, error))
        return false;
    decoder->began = true;
    card_settle_bandwidth(&decoder->preamble.header.streams->gpu,
                          decoder->options.memory_bandwidth);
    decoder->stream_count = header_stream_count(&decoder->preamble.header);
    for (size_t i = 0; i < decoder->stream_count; i++) {
        const struct stream *stream = &decoder->preamble.header.streams[i];
        catalogue_warn_if_borrowed(stream->set, stream->gpu.platform, decoder->warnings);
        interval_decoder_init(&decoder->streams[i], stream, (uint16_t)i,
                              decoder->options.keep_long_intervals, decoder->listener);
    }
    return !decoder->listener->begin || decoder->listener->begin(decoder->listener, error);
}

static bool take_samples(struct decoder *decoder, const struct record *record, struct error *error)
{
    const struct oa_layout *layout = decoder->counters->layout;
    if (!layout || record->size != layout->size)
        return reject(decoder, "a report has the wrong size");
    pause_tracker_see_report(&decoder->pause);
    return interval_decoder_take(decoder->counters, record->samples, error);
}

static bool take_totals(struct decoder *decoder, const struct record *record, struct error *error)
{
    const struct oa_layout *layout = decoder->counters->layout;
    if (!layout || !oa_layout_holds_totals(layout) || record->size % layout->size)
        return reject(decoder, "a report has the wrong size");
    struct report_run reports = {record->data, layout->size, record->size / layout->size};
    pause_tracker_see_report(&decoder->pause);
    return interval_decoder_take(decoder->counters, reports, error);
}

static bool pass_on_loss(struct decoder *decoder, struct losses losses, struct error *error)
{
    int64_t relieved_ns = decoder->counters->relieved_ns;
    interval_decoder_lose(decoder->counters, losses);
    losses_add(&decoder->losses, losses);
    struct loss loss = {MAX(decoder->counters->end_ns, relieved_ns), losses};
    return !decoder->listener->loss || decoder->listener->loss(decoder->listener, loss, error);
}

static bool take_loss(struct decoder *decoder, const struct record *record, struct error *error)
{
    if (record->size != 0)
        return reject(decoder, "a record of lost data has the wrong size");
    struct losses losses = {.reports = record->type == RECORD_REPORT_LOST,
                            .buffers = record->type == RECORD_BUFFER_LOST};
    losses.pauses = losses.buffers && pause_tracker_see_hole(&decoder->pause);
    return pass_on_loss(decoder, losses, error);
}

/* IGT's recorders do not notice silence, and earlier versions of ours did not. */
static bool pause_if_silent(struct decoder *decoder, struct error *error)
{
    if (!pause_tracker_finds_silence(&decoder->pause, decoder->counters->period_ns))
        return true;
    decoder->pause.is_paused = true;
    warnings_add(decoder->warnings, WARN_COUNTERS_SILENT,
                 "the GPU stopped sending reports after %s, as it does after a reset or a suspend, "
                 "and the counters leave out the time without them",
                 quantity_duration(decoder->counters->end_ns - decoder->counters->first_ns).text);
    return pass_on_loss(decoder, (struct losses){.buffers = 1, .pauses = 1}, error);
}

static bool follow_pause(struct decoder *decoder, int64_t cpu_ns, struct error *error)
{
    pause_tracker_see_correlation(&decoder->pause, cpu_ns);
    if (!pause_if_silent(decoder, error))
        return false;
    if (!decoder->pause.is_paused)
        return true;
    /* A report from before this correlation may still be on its way. */
    decoder->paused_until_ns = decoder->pause.previous_ns;
    struct decode_listener *listener = decoder->listener;
    return !listener->paused || listener->paused(listener, decoder->paused_until_ns, error);
}

static bool take_correlation(struct decoder *decoder, const struct record *record,
                             struct error *error)
{
    struct correlation correlation = {.cpu_ns = -1};
    if (record->size == sizeof correlation)
        memcpy(&correlation, record->data, sizeof correlation);
    if (!is_time(correlation.cpu_ns) || !decoder->counters->layout)
        return reject(decoder, "a clock correlation is not valid");
    report_clock_correlate(&decoder->counters->clock, correlation.cpu_ns, correlation.engine_ticks);
    return !decoder->counters->reports || follow_pause(decoder, correlation.cpu_ns, error);
}

static bool take_warning(struct decoder *decoder, const struct record *record, struct error *error)
{
    (void)error;
    const char *code = (const char *)record->data;
    size_t message_offset = strnlen(code, record->size) + 1;
    if (message_offset > record->size)
        return reject(decoder, "a warning is not valid");
    struct warning warning =
        warning_read(code, code + message_offset, record->size - message_offset);
    warnings_put(decoder->warnings, &warning);
    return true;
}

static bool take_pause(struct decoder *decoder, const struct record *record, struct error *error)
{
    decoder->pause.is_announced = true;
    return take_warning(decoder, record, error);
}

static bool take_reading(struct decoder *decoder, const struct record *record, struct error *error)
{
    struct reading *reading = &decoder->reading;
    bool parsed = reading_parse(reading, record->data, record->size, error);
    if (!parsed && error->kind != ERROR_INPUT)
        return false;
    if (!parsed || reading->start_ns < decoder->last_reading_ns ||
        reading->end_ns < reading->start_ns || !is_time(reading->end_ns))
        return reject(decoder, "a reading of the device monitor is not valid");
    if (decoder->readings++ == 0)
        decoder->first_reading_ns = reading->start_ns;
    decoder->last_reading_ns = reading->end_ns;
    stepped_energy_mend(&decoder->energy, &decoder->preamble.header.streams->gpu, reading);
    return !decoder->listener->reading ||
           decoder->listener->reading(decoder->listener, reading, error);
}

/* After a pause, the time since the last interval went on more than the switch. */
static bool take_turn(struct decoder *decoder, const struct record *record, struct error *error)
{
    (void)error;
    if (record->stream >= decoder->stream_count)
        return reject(decoder, "a turn is of no set");
    const struct interval_decoder *before = decoder->counters;
    int64_t relieved_ns = before->relieved_ns ? before->relieved_ns
                          : before->in_run    ? before->end_ns
                                              : 0;
    decoder->counters = &decoder->streams[record->stream];
    decoder->pause.has_correlation = false;
    interval_decoder_relieve(decoder->counters, relieved_ns);
    return true;
}

static bool take_spans(struct decoder *decoder, const struct record *record, struct error *error)
{
    const struct decode_listener *listener = decoder->listener;
    return !(listener->span || listener->probe) ||
           span_reader_feed(decoder->spans, record->data, record->size, error);
}

static bool take_wall_step(struct decoder *decoder, const struct record *record,
                           struct error *error)
{
    struct wall_step step;
    if (!wall_step_parse(&step, record, &decoder->wall_steps))
        return reject(decoder, "a step of the wall clock is not valid");
    return array_extend(&decoder->wall_steps, &step, 1) || fail_no_memory(error);
}

static bool take_unknown(struct decoder *decoder, const struct record *record, struct error *error)
{
    if (record->required)
        return fail_input(error,
                          "it needs a newer gpuprof (record type 0x%" PRIx32
                          ", stream %u); upgrade gpuprof",
                          record->type, record->stream);
    warnings_add(decoder->warnings, WARN_UNKNOWN_RECORDS,
                 "records that this gpuprof does not know were skipped (the first: type 0x%" PRIx32
                 " at byte %" PRIu64 "); the recording is from a newer program, or damaged",
                 record->type, decoder->filter.outer.offset);
    return true;
}

static const struct {
    enum record_type type;
    bool is_numbered; /* its stream may be other than 0 */
    bool (*take)(struct decoder *decoder, const struct record *record, struct error *error);
} handlers[] = {
    {RECORD_SAMPLE, false, take_samples},   {RECORD_CORRELATION, false, take_correlation},
    {RECORD_READING, false, take_reading},  {RECORD_SPANS, false, take_spans},
    {RECORD_REPORT_LOST, false, take_loss}, {RECORD_BUFFER_LOST, false, take_loss},
    {RECORD_WARNING, false, take_warning},  {RECORD_END, false, NULL},
    {RECORD_TOTALS, false, take_totals},    {RECORD_PAUSE, false, take_pause},
    {RECORD_TURN, true, take_turn},         {RECORD_NESTED, true, NULL},
    {RECORD_USED_GPUS, false, NULL},        {RECORD_WALL_STEP, false, take_wall_step},
};

static bool take_record(void *context, const struct record *record, struct error *error)
{
    struct decoder *decoder = context;
    preamble_handler *take_preamble = preamble_handler_for(record);
    if (decoder->last_type == RECORD_END || (decoder->began && take_preamble))
        return reject(decoder, "another recording, or other data, has been appended");
    decoder->last_type = record->type;
    if (take_preamble)
        return take_preamble(&decoder->preamble, record, error);
    for (size_t i = 0; i < LENGTH(handlers); i++)
        if (handlers[i].type == record->type && (handlers[i].is_numbered || !record->stream))
            return (decoder->began || begin(decoder, error)) &&
                   (!handlers[i].take || handlers[i].take(decoder, record, error));
    return take_unknown(decoder, record, error);
}

static bool feed(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    return gpu_filter_feed(&CONTAINER_OF(sink, struct decoder, sink)->filter, bytes, size, error);
}

struct decoder *decoder_new(const struct decode_options *options, struct decode_listener *listener,
                            struct warnings *warnings)
{
    struct decoder *decoder = malloc(sizeof *decoder);
    if (!decoder)
        return NULL;
    *decoder = (struct decoder){
        .sink = {feed},
        .options = *options,
        .listener = listener,
        .warnings = warnings,
        .filter = {options->gpu, take_record, .context = decoder},
        .counters = decoder->streams,
        .spans = span_reader_new(listener),
    };
    if (decoder->spans)
        return decoder;
    free(decoder);
    return NULL;
}

struct record_sink *decoder_sink(struct decoder *decoder)
{
    return &decoder->sink;
}

const struct recording_header *decoder_header(const struct decoder *decoder)
{
    return &decoder->preamble.header;
}

const wall_step_list *decoder_wall_steps(const struct decoder *decoder)
{
    return &decoder->wall_steps;
}

const char *decoder_set_name(const struct decoder *decoder)
{
    return decoder->preamble.set_name;
}

static void warn_of_losses(const struct decoder *decoder)
{
    struct warnings *warnings = decoder->warnings;
    if (decoder->filter.outer.damage)
        warnings_add(warnings, WARN_DAMAGED,
                     "the recording is unreadable from byte %" PRIu64
                     " (%s); only what comes before is reported",
                     decoder->filter.outer.offset, decoder->filter.outer.damage);
    else if (!decoder->complete)
        warnings_add(warnings, WARN_INCOMPLETE,
                     "the recording is cut off at byte %" PRIu64
                     ", before capture ended; only what comes before is reported",
                     decoder->filter.outer.offset);
    uint64_t overflows = decoder->losses.buffers - decoder->losses.pauses;
    if (overflows)
        warnings_add(warnings, WARN_LOST_BUFFER,
                     "the counter buffer overflowed %" PRIu64
                     " time%s, and what it lost is left out of every figure; record with a "
                     "longer --period",
                     overflows, text_plural(overflows));
    if (decoder->losses.reports)
        warnings_add(
            warnings, WARN_LOST_REPORTS,
            "the GPU dropped reports %" PRIu64
            " time%s; totals are whole, but coarser in time there; record with a longer --period",
            decoder->losses.reports, text_plural(decoder->losses.reports));
    for (size_t i = 0; i < STREAMS_MAX; i++)
        interval_decoder_warn(&decoder->streams[i], warnings);
    decoder_warn_of_spans(decoder, warnings);
}

void decoder_warn_of_spans(const struct decoder *decoder, struct warnings *warnings)
{
    span_reader_warn(decoder->spans, warnings);
}

bool decoder_finish(struct decoder *decoder, struct error *error)
{
    bool is_whole;
    if (!record_reader_finish(&decoder->filter.outer, &is_whole, error) ||
        (!decoder->began && !begin(decoder, error)))
        return false;
    decoder->complete =
        is_whole &&
        decoder->last_type == (decoder->preamble.is_ours ? RECORD_END : RECORD_CORRELATION);
    if (decoder->pause.is_paused && decoder->pause.has_correlation)
        decoder->paused_until_ns = decoder->pause.latest_ns;
    warn_of_losses(decoder);
    return true;
}

static void add_time(struct decoded *decoded, int64_t first_ns, int64_t last_ns)
{
    decoded->first_ns = decoded->has_samples ? MIN(decoded->first_ns, first_ns) : first_ns;
    decoded->last_ns = decoded->has_samples ? MAX(decoded->last_ns, last_ns) : last_ns;
    decoded->has_samples = true;
}

struct decoded decoder_progress(const struct decoder *decoder)
{
    struct decoded decoded = {.period_ns = decoder->streams->period_ns,
                              .readings = decoder->readings,
                              .losses = decoder->losses,
                              .complete = decoder->complete};
    for (const struct interval_decoder *counters = decoder->streams;
         counters < decoder->streams + decoder->stream_count; counters++) {
        decoded.reports += counters->reports;
        decoded.intervals += counters->intervals;
        if (counters->reports)
            add_time(&decoded, counters->first_ns, MAX(counters->end_ns, decoder->paused_until_ns));
    }
    if (!decoder->stream_count && decoder->readings)
        add_time(&decoded, decoder->first_reading_ns, decoder->last_reading_ns);
    int64_t zero_ns = decoder->options.zero_ns;
    if (zero_ns && is_time(zero_ns) && decoded.has_samples)
        add_time(&decoded, zero_ns, zero_ns);
    return decoded;
}

void decoder_free(struct decoder *decoder)
{
    if (!decoder)
        return;
    gpu_filter_free(&decoder->filter);
    preamble_free(&decoder->preamble);
    array_free(&decoder->reading.processes);
    array_free(&decoder->wall_steps);
    span_reader_free(decoder->spans);
    free(decoder);
}
