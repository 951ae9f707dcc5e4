/* All vector code. Each function returns false, having done nothing, on a CPU that cannot run it.
 */
#pragma once

#include "counters/accumulate.h"

enum { WRAP_COUNT_REPORT_SIZE = 256, WIDE_COUNTERS = 32 };

/* How often each would-be counter fell from one report to the next. The layout picks the real. */
struct wrap_counts {
    uint32_t words[WRAP_COUNT_REPORT_SIZE / 4]; /* as 32-bit counters */
    uint32_t wide[WIDE_COUNTERS];               /* A0 to A31 as 40-bit counters */
};

/* For reports of WRAP_COUNT_REPORT_SIZE bytes. */
bool vector_count_wraps(const uint8_t *previous, struct report_run run, struct wrap_counts *wraps);

/* As oa_accumulate(), for any layout. */
bool vector_add_steps(const struct oa_layout *layout, const uint8_t *previous,
                      struct report_run run, struct counter_sums *sums);
