#include "decode/decoder.h"

#include <inttypes.h>

#include "base/text.h"
#include "base/unit.h"

/* 73 years of uptime. Keeping times below it keeps every sum of two from overflowing. */
#define TIME_LIMIT_NS (INT64_C(1) << 61)

static bool reject(struct decoder *decoder, const char *damage)
{
    record_reader_reject(&decoder->reader, damage);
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
    if (!preamble_complete(&decoder->preamble, decoder->reader.dialect, query, decoder->warnings,
                           error))
        return false;
    decoder->began = true;
    const struct recording_header *header = &decoder->preamble.header;
    if (header->set)
        catalogue_warn_if_borrowed(header->set, header->gpu.platform, decoder->warnings);
    if (header->layout)
        interval_decoder_init(&decoder->counters, header, decoder->options.keep_long_intervals,
                              decoder->listener);
    return !decoder->listener->begin || decoder->listener->begin(decoder->listener, error);
}

static bool take_samples(struct decoder *decoder, const struct record *record, struct error *error)
{
    const struct oa_layout *layout = decoder->counters.layout;
    if (!layout || record->size != layout->size)
        return reject(decoder, "a report has the wrong size");
    pause_tracker_see_report(&decoder->pause);
    return interval_decoder_take(&decoder->counters, record->samples, error);
}

static bool take_totals(struct decoder *decoder, const struct record *record, struct error *error)
{
    const struct oa_layout *layout = decoder->counters.layout;
    if (!layout || !oa_layout_holds_totals(layout) || record->size % layout->size)
        return reject(decoder, "a report has the wrong size");
    struct report_run reports = {record->data, layout->size, record->size / layout->size};
    pause_tracker_see_report(&decoder->pause);
    return interval_decoder_take(&decoder->counters, reports, error);
}

static bool pass_on_loss(struct decoder *decoder, struct losses losses, struct error *error)
{
    if (losses.buffers)
        interval_decoder_break(&decoder->counters);
    else
        interval_decoder_miss(&decoder->counters);
    losses_add(&decoder->losses, losses);
    struct decode_listener *listener = decoder->listener;
    return !listener->loss || listener->loss(listener, decoder->counters.end_ns, losses, error);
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
    if (!pause_tracker_finds_silence(&decoder->pause, decoder->counters.period_ns))
        return true;
    decoder->pause.is_paused = true;
    warnings_add(decoder->warnings, WARN_COUNTERS_SILENT,
                 "the GPU stopped sending reports after %s, as it does after a reset or a suspend, "
                 "and the counters leave out the time without them",
                 quantity_duration(decoder->counters.end_ns - decoder->counters.first_ns).text);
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
    if (!is_time(correlation.cpu_ns) || !decoder->counters.layout)
        return reject(decoder, "a clock correlation is not valid");
    report_clock_correlate(&decoder->counters.clock, correlation.cpu_ns, correlation.engine_ticks);
    return !decoder->counters.reports || follow_pause(decoder, correlation.cpu_ns, error);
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
    return !decoder->listener->reading ||
           decoder->listener->reading(decoder->listener, reading, error);
}

static bool take_spans(struct decoder *decoder, const struct record *record, struct error *error)
{
    return span_reader_feed(&decoder->spans, record->data, record->size, error);
}

static bool pass_on_span(void *context, const struct decoded_span *span, struct error *error)
{
    struct decoder *decoder = context;
    return !decoder->listener->span ||
           span_split(&decoder->splitter, &decoder->spans, span, decoder->listener, error);
}

static bool pass_on_probe(void *context, enum span_event type, struct varint_cursor *body,
                          struct error *error)
{
    struct decode_listener *listener = ((struct decoder *)context)->listener;
    return !listener->probe || listener->probe(listener, type, body, error);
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
                 record->type, decoder->reader.offset);
    return true;
}

static const struct {
    enum record_type type;
    bool (*take)(struct decoder *decoder, const struct record *record, struct error *error);
} handlers[] = {
    {RECORD_SAMPLE, take_samples},   {RECORD_CORRELATION, take_correlation},
    {RECORD_READING, take_reading},  {RECORD_SPANS, take_spans},
    {RECORD_REPORT_LOST, take_loss}, {RECORD_BUFFER_LOST, take_loss},
    {RECORD_WARNING, take_warning},  {RECORD_END, NULL},
    {RECORD_TOTALS, take_totals},    {RECORD_PAUSE, take_pause},
};

static bool take_record(void *context, const struct record *record, struct error *error)
{
    struct decoder *decoder = context;
    bool is_preamble = preamble_has_type(record->type) && record->stream == 0;
    if (decoder->last_type == RECORD_END || (decoder->began && is_preamble))
        return reject(decoder, "another recording, or other data, has been appended");
    decoder->last_type = record->type;
    if (is_preamble)
        return preamble_take(&decoder->preamble, record, error);
    for (size_t i = 0; record->stream == 0 && i < LENGTH(handlers); i++)
        if (handlers[i].type == record->type)
            return (decoder->began || begin(decoder, error)) &&
                   (!handlers[i].take || handlers[i].take(decoder, record, error));
    return take_unknown(decoder, record, error);
}

static bool feed(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    return record_reader_feed(&CONTAINER_OF(sink, struct decoder, sink)->reader, bytes, size,
                              error);
}

void decoder_init(struct decoder *decoder, const struct decode_options *options,
                  struct decode_listener *listener, struct warnings *warnings)
{
    *decoder = (struct decoder){
        .sink = {feed},
        .options = *options,
        .listener = listener,
        .warnings = warnings,
        .reader = {.take = take_record, .context = decoder},
        .spans = {.take = pass_on_span, .take_probe = pass_on_probe, .context = decoder},
        .splitter = {.split = options->split},
    };
}

static void warn_of_losses(const struct decoder *decoder)
{
    struct warnings *warnings = decoder->warnings;
    if (decoder->reader.damage)
        warnings_add(warnings, WARN_DAMAGED,
                     "the recording is unreadable from byte %" PRIu64
                     " (%s); only what comes before is reported",
                     decoder->reader.offset, decoder->reader.damage);
    else if (!decoder->complete)
        warnings_add(warnings, WARN_INCOMPLETE,
                     "the recording is cut off at byte %" PRIu64
                     ", before capture ended; only what comes before is reported",
                     decoder->reader.offset);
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
    interval_decoder_warn(&decoder->counters, warnings);
    span_reader_warn(&decoder->spans, warnings);
    span_splitter_warn(&decoder->splitter, warnings);
}

bool decoder_finish(struct decoder *decoder, struct error *error)
{
    bool is_whole;
    if (!record_reader_finish(&decoder->reader, &is_whole, error) ||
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

bool decoder_extent(const struct decoder *decoder, int64_t *zero_ns, int64_t *end_ns)
{
    bool has_counters = decoder->counters.layout != NULL;
    *zero_ns = has_counters ? decoder->counters.first_ns : decoder->first_reading_ns;
    *end_ns = has_counters ? MAX(decoder->counters.end_ns, decoder->paused_until_ns)
                           : decoder->last_reading_ns;
    return has_counters ? decoder->counters.reports > 0 : decoder->readings > 0;
}

void decoder_free(struct decoder *decoder)
{
    record_reader_free(&decoder->reader);
    preamble_free(&decoder->preamble);
    array_free(&decoder->reading.processes);
    span_reader_free(&decoder->spans);
    span_splitter_free(&decoder->splitter);
}
