#include "wire/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wire/varint.h"

struct probe_unit *probe_sums_unit(struct probe_sums *sums, uint64_t id)
{
    size_t low = 0;
    for (size_t high = sums->unit_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sums->units[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    struct probe_unit *unit = sums->units + low;
    if (low < sums->unit_count && unit->id == id)
        return unit;
    if (sums->unit_count == PROBE_UNITS_MAX) {
        sums->overflowed = true;
        return NULL;
    }
    memmove(unit + 1, unit, (sums->unit_count++ - low) * sizeof *unit);
    *unit = (struct probe_unit){.id = id};
    return unit;
}

struct probe_segment *probe_sums_segment(struct probe_sums *sums, const struct probe_ends *ends)
{
    struct probe_segment *segment = sums->segments;
    for (; segment < sums->segments + sums->segment_count; segment++)
        if (strcmp(segment->ends.from, ends->from) == 0 && strcmp(segment->ends.to, ends->to) == 0)
            return segment;
    if (sums->segment_count == PROBE_SEGMENTS_MAX) {
        sums->overflowed = true;
        return NULL;
    }
    sums->segment_count++;
    *segment = (struct probe_segment){.ends = *ends};
    return segment;
}

static void put_number(FILE *out, uint64_t number)
{
    uint8_t bytes[VARINT_MAX];
    fwrite(bytes, 1, (size_t)(varint_put(bytes, number) - bytes), out);
}

static void put_text(FILE *out, const char *text)
{
    put_number(out, strlen(text));
    fputs(text, out);
}

static void put_ends(FILE *out, const struct probe_ends *ends)
{
    put_text(out, ends->from);
    put_text(out, ends->to);
}

static void put_distribution(FILE *out, const struct distribution *distribution)
{
    put_number(out, distribution->sum);
    put_number(out, distribution->min);
    put_number(out, distribution->max);
    for (size_t i = 0; i < DISTRIBUTION_BUCKETS; i++) {
        if (distribution->buckets[i]) {
            put_number(out, distribution->buckets[i]);
            put_number(out, i);
        }
    }
    put_number(out, 0);
}

static void put_sums(FILE *out, const struct probe_sums *sums)
{
    put_number(out, sums->groups);
    put_number(out, sums->stragglers);
    put_number(out, sums->overflowed);
    put_distribution(out, &sums->durations);
    put_number(out, sums->unit_count);
    for (size_t i = 0; i < sums->unit_count; i++) {
        put_number(out, sums->units[i].id);
        put_number(out, sums->units[i].groups);
        put_number(out, sums->units[i].ticks);
    }
    put_number(out, sums->segment_count);
    for (size_t i = 0; i < sums->segment_count; i++) {
        put_ends(out, &sums->segments[i].ends);
        put_distribution(out, &sums->segments[i].ticks);
    }
}

static void put_straggler(FILE *out, const struct probe_straggler *straggler)
{
    for (size_t i = 0; i < PROBE_DIMENSIONS; i++)
        put_number(out, straggler->group[i]);
    put_number(out, straggler->unit);
    put_number(out, straggler->ticks);
    put_number(out, straggler->median_ticks);
    put_ends(out, &straggler->lost_in);
}

void *probe_launch_encode(const struct probe_launch *launch, size_t *size)
{
    char *body = NULL;
    FILE *out = open_memstream(&body, size);
    if (!out)
        return NULL;
    put_text(out, launch->kernel);
    put_text(out, launch->clock);
    put_text(out, launch->unit_kind);
    put_number(out, (uint64_t)launch->enqueued_ns);
    put_sums(out, &launch->sums);
    put_number(out, launch->slowest_count);
    for (size_t i = 0; i < launch->slowest_count; i++)
        put_straggler(out, &launch->slowest[i]);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return body;
    free(body);
    return NULL;
}
