/* Reads one counter of a report. */
#pragma once

#include "base/bytes.h"
#include "counters/layout.h"

/* Bits above the field's width may be set: take differences modulo the width. */
static inline uint64_t field_load(const uint8_t *report, const struct field_run *run, size_t index)
{
    if (run->bits > 40)
        return load_u64(report + run->offset + 8 * index);
    uint64_t low = load_u32(report + run->offset + 4 * index);
    return run->bits == 40 ? low | (uint64_t)report[run->high_offset + index] << 32 : low;
}
