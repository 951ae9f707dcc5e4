/* Counts the wraps of every counter of a 256-byte report at once. All vector code is here. */
#pragma once

#include "oa/accumulate.h"

enum { WRAP_COUNT_REPORT_SIZE = 256, WIDE_COUNTERS = 32 };

/* How often each would-be counter fell from one report to the next. The layout picks the real. */
struct wrap_counts {
    uint32_t words[WRAP_COUNT_REPORT_SIZE / 4]; /* as 32-bit counters */
    uint32_t wide[WIDE_COUNTERS];               /* A0 to A31 as 40-bit counters */
};

/* False when this CPU lacks the instructions. */
bool wrap_count(const uint8_t *previous, struct report_run run, struct wrap_counts *wraps);
