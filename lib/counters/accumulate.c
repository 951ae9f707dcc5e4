#include "counters/accumulate.h"

#include "base/array.h"
#include "counters/field.h"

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

void oa_accumulate(const struct oa_layout *layout, const uint8_t *previous, struct report_run run,
                   struct counter_sums *sums)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        oa_accumulate_avx2(layout, previous, run, sums);
        return;
    }
#endif
    oa_accumulate_portable(layout, previous, run, sums);
}

void counter_sums_add(struct counter_sums *restrict sums, const struct counter_sums *restrict more)
{
    for (size_t i = 0; i < LENGTH(sums->slots); i++)
        sums->slots[i] += more->slots[i];
}
