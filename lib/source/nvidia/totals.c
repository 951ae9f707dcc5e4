#include "source/nvidia/totals.h"

#include <stdlib.h>

/* No counter gets so far in one sample. */
#define SAMPLE_VALUE_MAX 0x1p53

static bool correlate(const struct totals *totals, struct record_sink *sink, struct error *error)
{
    struct correlation newest = {totals->newest_ns + totals->offset_ns,
                                 (uint64_t)totals->newest_ns};
    return record_write_correlation(sink, DIALECT_I915, newest, error);
}

bool totals_flush(struct totals *totals, struct record_sink *sink, struct error *error)
{
    size_t size = totals->batch_size;
    totals->batch_size = 0;
    return !size || (record_write_totals(sink, totals->batch, size, error) &&
                     correlate(totals, sink, error));
}

bool totals_break(struct totals *totals, struct record_sink *sink, struct error *error)
{
    totals->in_run = false;
    totals->tally->lost_buffers++;
    return totals_flush(totals, sink, error) && record_write_loss(sink, RECORD_BUFFER_LOST, error);
}

void totals_pause(struct totals *totals)
{
    totals->in_run = false;
    totals->newest_ns = 0;
}

static double value_of(struct planned_total total, const struct pm_sample *sample)
{
    double first = sample->values[total.first];
    if (!total.is_product)
        return first;
    /* A rate of nothing is not a number. */
    double second = sample->values[total.second];
    return second == 0 ? 0 : first * second;
}

static bool is_sound(const struct counter_list *list, const struct pm_sample *sample)
{
    for (size_t i = 0; i < list->total_count; i++) {
        double value = value_of(list->totals[i], sample);
        if (!(value >= 0 && value < SAMPLE_VALUE_MAX))
            return false;
    }
    return true;
}

static void add_values(struct totals *totals, const struct pm_sample *sample)
{
    for (size_t i = 0; i < totals->list->total_count; i++) {
        double whole;
        totals->fractions[i] =
            modf(totals->fractions[i] + value_of(totals->list->totals[i], sample), &whole);
        totals->sums[i] += (uint64_t)whole;
    }
}

static void append_report(struct totals *totals)
{
    const struct field_run *time = &totals->layout->runs[0], *counters = time + 1;
    uint8_t *report = totals->batch + totals->batch_size;
    memcpy(report + time->offset, &totals->newest_ns, sizeof totals->newest_ns);
    memcpy(report + counters->offset, totals->sums, counters->count * sizeof *totals->sums);
    totals->batch_size += totals->layout->size;
    totals->tally->reports++;
}

/* CUPTI ties its clock anew every few seconds, so neighbours need not meet exactly. */
static bool is_near(const struct totals *totals, int64_t time_ns)
{
    return llabs(time_ns - totals->newest_ns) < totals->step_ns / 2;
}

/* Gives the sample's end. False unless it follows on from the newest report. */
static bool place_sample(struct totals *totals, const struct pm_sample *sample, int64_t *end_ns)
{
    if (sample->start_ns == sample->end_ns) {
        *end_ns = totals->newest_ns + totals->step_ns;
        return true;
    }
    *end_ns = sample->end_ns;
    /* After undated samples, the start is lost as well. */
    if (!is_near(totals, sample->start_ns))
        return is_near(totals, sample->end_ns - totals->step_ns);
    int64_t length_ns = sample->end_ns - sample->start_ns;
    if (length_ns > 0)
        totals->step_ns = llabs(length_ns - totals->period_ns) < totals->period_ns / 100
                              ? totals->period_ns
                              : length_ns;
    return *end_ns > totals->newest_ns;
}

bool totals_add(struct totals *totals, const struct pm_sample *sample, struct record_sink *sink,
                struct error *error)
{
    if (!totals->in_run && sample->start_ns == sample->end_ns)
        return true;
    int64_t end_ns;
    bool follows = place_sample(totals, sample, &end_ns) && is_sound(totals->list, sample);
    if (totals->in_run && !follows && !totals_break(totals, sink, error))
        return false;
    totals->newest_ns = end_ns;
    if (totals->in_run)
        add_values(totals, sample);
    else if (!correlate(totals, sink, error))
        return false;
    totals->in_run = true;
    append_report(totals);
    return totals->batch_size < (size_t)TOTALS_BATCH * totals->layout->size ||
           totals_flush(totals, sink, error);
}
