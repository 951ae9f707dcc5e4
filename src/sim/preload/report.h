/* Writes OA reports. Nothing here is shared with gpuprof's decoder, so each checks the other. */
#pragma once

#include "sim/model/machine.h"

enum layout {
    LAYOUT_A32U40,
    LAYOUT_A24U40,
    LAYOUT_MPEC8U32,
    LAYOUT_MPEC8U64,
    LAYOUT_PEC64U64,
    /* Formats that the kernel accepts and no metric set uses. Their counters stay zero. */
    LAYOUT_NARROW_HEADER,
    LAYOUT_WIDE_HEADER,
};

/* A, MPEC and PEC counters are numbered from 0. */
enum { FIRST_B = 40, FIRST_C = 48 };

enum { REASON_TIMER = 1 << 19, REASON_CONTEXT_SWITCH = 1 << 22 };

struct report {
    uint64_t timestamp;
    uint32_t reasons, context, mhz;
    uint64_t signals[SIGNAL_COUNT];
};

static inline uint64_t wire_value(const struct wire *wire, const uint64_t signals[SIGNAL_COUNT])
{
    return wire->start + ((signals[wire->signal] * wire->multiplier + wire->part) >> wire->shift);
}

void report_write(const struct gpu *gpu, unsigned unit, const struct report *report, uint8_t *out);
