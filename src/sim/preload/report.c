#include "sim/preload/report.h"

#include <string.h>

enum { CONTEXT_VALID = 1 << 16, RATIO_MASK = 0x1ff, MAX_RUNS = 10 };

/* Neighbouring counters that lie side by side. A run of 1-byte fields holds bits 32 to 39. */
struct run {
    uint8_t first, count, bytes;
    uint16_t offset;
};

static const struct {
    bool wide_header;
    struct run runs[MAX_RUNS];
} layouts[] = {
    [LAYOUT_A32U40] = {false, {{0, 36, 4, 16}, {0, 32, 1, 160}, {FIRST_B, 16, 4, 192}}},
    [LAYOUT_A24U40] = {false,
                       {{0, 37, 4, 16},
                        {4, 20, 1, 164},
                        {37, 1, 4, 184},
                        {28, 4, 1, 188},
                        {FIRST_B, 16, 4, 192}}},
    [LAYOUT_MPEC8U32] = {true, {{0, 8, 4, 32}, {FIRST_B, 16, 4, 64}}},
    [LAYOUT_MPEC8U64] = {true, {{0, 8, 8, 32}, {FIRST_B, 16, 4, 96}}},
    [LAYOUT_PEC64U64] = {true, {{0, 64, 8, 32}}},
    [LAYOUT_NARROW_HEADER] = {false, {{0}}},
    [LAYOUT_WIDE_HEADER] = {true, {{0}}},
};

static void write_run(struct run run, const uint64_t *values, uint8_t *restrict out)
{
    values += run.first;
    out += run.offset;
    if (run.bytes == 8)
        memcpy(out, values, run.count * sizeof *values);
    else if (run.bytes == 4)
        for (size_t i = 0; i < run.count; i++)
            memcpy(out + 4 * i, &values[i], 4);
    else
        for (size_t i = 0; i < run.count; i++)
            out[i] = (uint8_t)(values[i] >> 32);
}

/* From DG2 on, only the report of a switch says that its context is valid. */
static bool context_is_valid(const struct gpu *gpu, const struct report *report)
{
    return report->context != NO_CONTEXT &&
           (gpu_chip(gpu)->version < XE_HPG || report->reasons & REASON_CONTEXT_SWITCH);
}

/*
 * An idle GPU leaves the last context's word in place, and only i915 before DG2 blanks it.
 * From Xe2 on, only the report of a switch has the word at all.
 */
static uint32_t context_word(const struct gpu *gpu, const struct report *report)
{
    if (gpu_chip(gpu)->version >= XE2 && !(report->reasons & REASON_CONTEXT_SWITCH))
        return 0;
    if (report->context != NO_CONTEXT)
        return gpu_context_word(gpu, report->context);
    if (gpu->driver == SIM_I915 && gpu_chip(gpu)->version < XE_HPG)
        return UINT32_MAX;
    return gpu_context_word(gpu, workload_last_context(&gpu->workload));
}

void report_write(const struct gpu *gpu, unsigned unit, const struct report *report, uint8_t *out)
{
    const struct oa_stream *stream = &gpu->units[unit].stream;
    const uint64_t header[] = {
        report->reasons | (context_is_valid(gpu, report) ? CONTEXT_VALID : 0) |
            (report->mhz * 3 / 50 & RATIO_MASK),
        report->timestamp,
        context_word(gpu, report),
        stream->clock_start + report->signals[unit ? SIGNAL_MEDIA_CLOCKS : SIGNAL_CLOCKS],
    };
    memset(out, 0, stream->report_size);
    if (layouts[stream->layout].wide_header)
        memcpy(out, header, sizeof header);
    else
        for (size_t i = 0; i < 4; i++)
            memcpy(out + 4 * i, &header[i], 4);
    uint64_t values[MAX_COUNTERS];
    for (size_t i = 0; i < MAX_COUNTERS; i++)
        values[i] = wire_value(&stream->wires[i], report->signals);
    for (const struct run *run = layouts[stream->layout].runs; run->count; run++)
        write_run(*run, values, out);
}
