#include "decode/probe_reader.h"

#include <string.h>

#include "base/text.h"

/* Far beyond any real launch, and far from overflow in the sums. */
#define COUNT_MAX (UINT64_C(1) << 32)

static uint64_t take_at_most(struct varint_cursor *body, uint64_t limit)
{
    uint64_t number = varint_take(body);
    body->broken |= number > limit;
    return body->broken ? 0 : number;
}

static void take_text(struct varint_cursor *body, char *text, size_t size)
{
    struct varint_cursor block = varint_take_block(body);
    text_clean(text, size, (const char *)block.next, varint_bytes_left(&block));
}

static void take_ends(struct varint_cursor *body, struct probe_ends *ends)
{
    take_text(body, ends->from, sizeof ends->from);
    take_text(body, ends->to, sizeof ends->to);
}

static void take_distribution(struct varint_cursor *body, struct distribution *distribution)
{
    *distribution = (struct distribution){.sum = varint_take(body)};
    distribution->min = varint_take(body);
    distribution->max = varint_take(body);
    size_t first = distribution_bucket(distribution->min);
    for (uint64_t count; (count = take_at_most(body, COUNT_MAX));) {
        uint64_t bucket = take_at_most(body, distribution_bucket(distribution->max));
        body->broken |= bucket < first;
        distribution->buckets[bucket] += count;
        distribution->count += count;
    }
    body->broken |= distribution->count == 0 || distribution->min > distribution->max;
}

static void take_sums(struct varint_cursor *body, struct probe_sums *sums)
{
    sums->groups = varint_take(body);
    sums->stragglers = take_at_most(body, COUNT_MAX);
    sums->overflowed = varint_take(body);
    take_distribution(body, &sums->durations);
    body->broken |= sums->durations.count > sums->groups;
    sums->unit_count = take_at_most(body, PROBE_UNITS_MAX);
    for (size_t i = 0; i < sums->unit_count; i++) {
        sums->units[i].id = varint_take(body);
        sums->units[i].groups = take_at_most(body, COUNT_MAX);
        sums->units[i].ticks = varint_take(body);
    }
    sums->segment_count = take_at_most(body, PROBE_SEGMENTS_MAX);
    for (size_t i = 0; i < sums->segment_count; i++) {
        take_ends(body, &sums->segments[i].ends);
        take_distribution(body, &sums->segments[i].ticks);
    }
}

static void take_straggler(struct varint_cursor *body, struct probe_straggler *straggler)
{
    for (size_t i = 0; i < PROBE_DIMENSIONS; i++)
        straggler->group[i] = varint_take(body);
    straggler->unit = varint_take(body);
    straggler->ticks = varint_take(body);
    straggler->median_ticks = varint_take(body);
    body->broken |= straggler->median_ticks == 0;
    take_ends(body, &straggler->lost_in);
}

bool probe_launch_parse(struct probe_launch *launch, struct varint_cursor *body)
{
    take_text(body, launch->kernel, sizeof launch->kernel);
    take_text(body, launch->clock, sizeof launch->clock);
    take_text(body, launch->unit_kind, sizeof launch->unit_kind);
    launch->enqueued_ns = (int64_t)take_at_most(body, INT64_MAX / 4);
    take_sums(body, &launch->sums);
    launch->slowest_count = take_at_most(body, PROBE_STRAGGLERS_MAX);
    for (size_t i = 0; i < launch->slowest_count; i++)
        take_straggler(body, &launch->slowest[i]);
    return !body->broken;
}

void probe_note_parse(struct probe_note *note, const struct varint_cursor *body)
{
    const char *bytes = (const char *)body->next;
    size_t size = varint_bytes_left(body), length = strnlen(bytes, size);
    size_t text_at = length + (length < size);
    text_clean(note->kernel, sizeof note->kernel, bytes, length);
    text_clean(note->text, sizeof note->text, bytes + text_at, size - text_at);
}
