#include "decode/intervals.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"
#include "counters/field.h"
#include "metrics/step_sums.h"

/* A stream with no two timer reports in a row among so many has no period worth finding. */
enum { PERIOD_SEARCH_REPORTS = 256 };

void interval_decoder_init(struct interval_decoder *decoder, const struct stream *stream,
                           uint16_t number, bool keep_long_steps, struct decode_listener *listener)
{
    uint64_t wrap_ns = (uint64_t)oa_layout_wrap_ns(stream->layout, &stream->gpu);
    /* A step of over half the timestamp's range is more likely a step back. */
    uint64_t forward_ticks = MIN(low_bits(stream->layout->runs[0].bits - 1U), low_bits(40));
    uint64_t wrap_ticks =
        MIN(scale_u64(wrap_ns, stream->gpu.report_clock_hz, NS_PER_S), forward_ticks);
    *decoder = (struct interval_decoder){
        .stream = number,
        .layout = stream->layout,
        .listener = listener,
        .clock = report_clock_for(&stream->gpu),
        .contexts = context_tracker_for(stream->layout, stream->gpu.platform),
        .wrap_ticks = wrap_ticks,
        .longest_ticks = keep_long_steps ? forward_ticks : wrap_ticks,
        .period_ns = stream->period_ns,
    };
}

static uint64_t timestamp_of(const struct interval_decoder *decoder, const uint8_t *report)
{
    return field_load(report, &decoder->layout->runs[0], 0);
}

static uint64_t step_to(const struct interval_decoder *decoder, const uint8_t *report)
{
    uint64_t step = timestamp_of(decoder, report) - timestamp_of(decoder, decoder->previous);
    return step & low_bits(decoder->layout->runs[0].bits);
}

static void start_run(struct interval_decoder *decoder, const uint8_t *report)
{
    bool is_first = decoder->reports++ == 0;
    int64_t not_before_ns = MAX(decoder->end_ns, decoder->relieved_ns);
    report_clock_restart(&decoder->clock, (uint32_t)timestamp_of(decoder, report),
                         is_first && !not_before_ns ? INT64_MIN : not_before_ns);
    if (is_first)
        decoder->first_ns = decoder->end_ns = decoder->clock.now_ns;
    context_tracker_forget(&decoder->contexts);
    context_tracker_see(&decoder->contexts, report);
    memcpy(decoder->previous, report, decoder->layout->size);
    decoder->in_run = true;
}

static bool seeks_period(const struct interval_decoder *decoder)
{
    return decoder->period_ns == 0 && decoder->reports < PERIOD_SEARCH_REPORTS;
}

static void notice_period(struct interval_decoder *decoder, const uint8_t *report, uint64_t step)
{
    /* Reports that have no context give no reason either, and all come from the timer. */
    bool both_timed = load_u32(decoder->previous) & load_u32(report) & REASON_TIMER;
    if (both_timed || !decoder->layout->context_offset)
        decoder->period_ns = (int64_t)scale_u64(step, NS_PER_S, decoder->clock.hz);
}

/*
 * How many of the reports make ordinary steps that belong in one interval. The first is known to.
 * This loop sees every report, so anything unusual only ends it.
 */
static size_t count_joinable(struct interval_decoder *decoder, struct report_run reports,
                             uint64_t limit_ticks)
{
    const struct field_run time = decoder->layout->runs[0];
    const uint64_t mask = low_bits(time.bits), longest = decoder->wrap_ticks;
    const bool separates = decoder->listener->separates_contexts && decoder->contexts.word_offset;
    const uint32_t context = decoder->contexts.context;
    struct context_tracker contexts = decoder->contexts;
    uint64_t elapsed = step_to(decoder, reports.first),
             timestamp = field_load(reports.first, &time, 0);
    size_t count = 1;
    for (;; count++) {
        if (separates)
            context_tracker_see(&contexts, report_at(reports, count - 1));
        if (count == reports.count || elapsed >= limit_ticks || contexts.context != context)
            break;
        uint64_t next = field_load(report_at(reports, count), &time, 0);
        uint64_t step = (next - timestamp) & mask;
        if (step - 1 >= longest || next == 0)
            break;
        elapsed += step;
        timestamp = next;
    }
    decoder->contexts = contexts;
    return count;
}

/* Emits one interval that starts with the step to the first report. Sets how many it took. */
static bool emit_interval(struct interval_decoder *decoder, struct report_run *reports,
                          struct error *error)
{
    struct decode_listener *listener = decoder->listener;
    struct interval interval = {.stream = decoder->stream,
                                .start_ns = decoder->clock.now_ns,
                                .context = decoder->contexts.context};
    interval.switch_ns =
        decoder->relieved_ns ? MAX(interval.start_ns - decoder->relieved_ns, 0) : 0;
    decoder->relieved_ns = 0;
    int64_t limit_ns =
        listener->join_until ? listener->join_until(listener, interval.start_ns) : INT64_MAX;
    if (seeks_period(decoder)) {
        notice_period(decoder, reports->first, step_to(decoder, reports->first));
        limit_ns = interval.start_ns;
    }
    reports->count =
        count_joinable(decoder, *reports, report_clock_ticks_until(&decoder->clock, limit_ns));
    oa_accumulate(decoder->layout, decoder->previous, *reports, &interval.sums);
    if (listener->step_sums[decoder->stream])
        step_sums_add(listener->step_sums[decoder->stream], decoder->previous, *reports,
                      &interval.sums);
    memcpy(decoder->previous, report_at(*reports, reports->count - 1), decoder->layout->size);
    report_clock_advance(&decoder->clock, interval.sums.slots[SLOT_TIME]);
    interval.end_ns = decoder->end_ns = decoder->clock.now_ns;
    interval.samples = reports->count;
    decoder->reports += reports->count;
    decoder->intervals++;
    return !listener->interval || listener->interval(listener, &interval, error);
}

/* Deals with a report that makes no step from the one before. False when it does make one. */
static bool take_unusual(struct interval_decoder *decoder, const uint8_t *report)
{
    if (load_u32(report) == 0 && timestamp_of(decoder, report) == 0) {
        decoder->blanks++;
        return true;
    }
    if (decoder->in_run) {
        uint64_t step = step_to(decoder, report);
        if (step == 0 && memcmp(report, decoder->previous, decoder->layout->size) == 0) {
            decoder->repeats++;
            return true;
        }
        decoder->long_steps += step > decoder->wrap_ticks;
        if (step <= decoder->longest_ticks)
            return false;
    }
    start_run(decoder, report);
    return true;
}

bool interval_decoder_take(struct interval_decoder *decoder, struct report_run reports,
                           struct error *error)
{
    for (size_t done = 0; done < reports.count;) {
        struct report_run rest = {report_at(reports, done), reports.stride, reports.count - done};
        if (take_unusual(decoder, rest.first))
            rest.count = 1;
        else if (!emit_interval(decoder, &rest, error))
            return false;
        done += rest.count;
    }
    return true;
}

void interval_decoder_lose(struct interval_decoder *decoder, struct losses losses)
{
    if (losses.buffers)
        interval_decoder_relieve(decoder, 0);
    /* Elsewhere the next report names the context anyway. */
    else if (decoder->contexts.rules.source == CONTEXT_ONLY_IN_SWITCHES)
        context_tracker_forget(&decoder->contexts);
}

void interval_decoder_relieve(struct interval_decoder *decoder, int64_t ns)
{
    decoder->in_run = false;
    decoder->relieved_ns = ns;
}

void interval_decoder_warn(const struct interval_decoder *decoder, struct warnings *warnings)
{
    if (decoder->long_steps) {
        int64_t wrap_ns = (int64_t)scale_u64(decoder->wrap_ticks, NS_PER_S, decoder->clock.hz);
        warnings_add(
            warnings, WARN_LONG_INTERVAL,
            "%" PRIu64 " interval%s ran backwards or lasted over %s, long enough to hide "
            "a counter's wrap; %s",
            decoder->long_steps, text_plural(decoder->long_steps), quantity_duration(wrap_ns).text,
            decoder->longest_ticks > decoder->wrap_ticks
                ? "counts may be too low"
                : "such intervals are left out (--keep-long-intervals keeps the long ones)");
    }
    if (decoder->repeats)
        warnings_add(warnings, WARN_REPEATED_REPORTS,
                     "dropped %" PRIu64 " repeated report%s, of the kind that xe-perf-recorder "
                     "writes; totals are whole, but the detail between reports is lost",
                     decoder->repeats, text_plural(decoder->repeats));
    if (decoder->blanks)
        warnings_add(warnings, WARN_BLANK_REPORTS, "skipped %" PRIu64 " blank report%s",
                     decoder->blanks, text_plural(decoder->blanks));
}
