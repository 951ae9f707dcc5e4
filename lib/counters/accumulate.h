/* Sums the differences between neighbouring reports, each modulo its counter's width. */
#pragma once

#include "counters/layout.h"

/* `count` reports that lie `stride` bytes apart. */
struct report_run {
    const uint8_t *first;
    size_t stride, count;
};

static inline const uint8_t *report_at(struct report_run run, size_t index)
{
    return run.first + index * run.stride;
}

/* Adds every step from `previous` through the run to `sums`, the fastest way this CPU can. */
void oa_accumulate(const struct oa_layout *layout, const uint8_t *previous, struct report_run run,
                   struct counter_sums *sums);

/* The definition: one counter of one step at a time. oa_accumulate() equals it bit for bit. */
void oa_accumulate_portable(const struct oa_layout *layout, const uint8_t *previous,
                            struct report_run run, struct counter_sums *sums);

/* The same, on an x86-64 CPU that has AVX2. */
void oa_accumulate_avx2(const struct oa_layout *layout, const uint8_t *previous,
                        struct report_run run, struct counter_sums *sums);

void counter_sums_add(struct counter_sums *sums, const struct counter_sums *more);
