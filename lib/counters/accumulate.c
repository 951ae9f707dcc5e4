#include "counters/accumulate.h"

#include "base/array.h"
#include "counters/field.h"
#include "counters/vector.h"

/* Below this, turning wrap counts into sums costs more than counting them saves. */
enum { SHORTEST_COUNTED_RUN = 8 };

static void add_step(const struct oa_layout *layout, const uint8_t *from, const uint8_t *to,
                     uint64_t *slot)
{
    for (const struct field_run *next = layout->runs; next->count; next++) {
        const struct field_run run = *next; /* a copy, which stores to `slot` cannot alias */
        uint64_t mask = low_bits(run.bits);
        for (size_t i = 0; i < run.count; i++)
            *slot++ += (field_load(to, &run, i) - field_load(from, &run, i)) & mask;
    }
}

void oa_accumulate_portable(const struct oa_layout *layout, const uint8_t *previous,
                            struct report_run run, struct counter_sums *sums)
{
    for (size_t i = 0; i < run.count; i++)
        add_step(layout, i ? report_at(run, i - 1) : previous, report_at(run, i), sums->slots);
}

/* A sum of steps is the last value less the first, plus one lap for each wrap between them. */
static void add_ends_and_laps(const struct oa_layout *layout, const uint8_t *first,
                              const uint8_t *last, const struct wrap_counts *wraps, uint64_t *slot)
{
    for (const struct field_run *next = layout->runs; next->count; next++) {
        const struct field_run run = *next;
        const uint32_t *laps =
            run.bits == 40 ? &wraps->wide[run.first] : &wraps->words[run.offset / 4];
        for (size_t i = 0; i < run.count; i++)
            *slot++ += field_load(last, &run, i) - field_load(first, &run, i) +
                       ((uint64_t)laps[i] << run.bits);
    }
}

void oa_accumulate(const struct oa_layout *layout, const uint8_t *previous, struct report_run run,
                   struct counter_sums *sums)
{
    struct wrap_counts wraps;
    if (run.count >= SHORTEST_COUNTED_RUN && layout->size == WRAP_COUNT_REPORT_SIZE &&
        vector_count_wraps(previous, run, &wraps))
        add_ends_and_laps(layout, previous, report_at(run, run.count - 1), &wraps, sums->slots);
    else if (!vector_add_steps(layout, previous, run, sums))
        oa_accumulate_portable(layout, previous, run, sums);
}

void counter_sums_add(struct counter_sums *restrict sums, const struct counter_sums *restrict more)
{
    for (size_t i = 0; i < LENGTH(sums->slots); i++)
        sums->slots[i] += more->slots[i];
}
