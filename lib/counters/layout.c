#include "counters/layout.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/clock.h"

#define RUN(bank, first, count, bits, offset)                                                      \
    {                                                                                              \
        bank, first, count, bits, offset, 0                                                        \
    }
#define A40_RUN(first, count)                                                                      \
    {                                                                                              \
        BANK_A, first, count, 40, 16 + 4 * (first), 160 + (first)                                  \
    }
#define HEADER_32 RUN(BANK_TIME, 0, 1, 32, 4), RUN(BANK_CLOCK, 0, 1, 32, 12)
/* Only 56 bits of a 64-bit timestamp count. */
#define HEADER_64 RUN(BANK_TIME, 0, 1, 56, 8), RUN(BANK_CLOCK, 0, 1, 64, 24)
#define B8_C8(offset) RUN(BANK_B, 0, 8, 32, offset), RUN(BANK_C, 0, 8, 32, (offset) + 32)

enum { A45, A32U40, A32U40_OAR, A24U40, MPEC8U64, MPEC8U32, PEC64U64 };

// clang-format off
static const struct oa_layout layouts[] = {
    [A45] = {"A45_B8_C8", 256, 0, {5, 0}, 0,
        {RUN(BANK_TIME, 0, 1, 32, 4), RUN(BANK_A, 0, 45, 32, 12), B8_C8(192)}},
    [A32U40] = {"A32u40_A4u32_B8_C8", 256, 8, {10, 4}, 0x500,
        {HEADER_32, A40_RUN(0, 32), RUN(BANK_A, 32, 4, 32, 144), B8_C8(192)}},
    [A32U40_OAR] = {"OAR_A32u40_A4u32_B8_C8", 256, 8, {11, 5}, 0x501,
        {HEADER_32, A40_RUN(0, 32), RUN(BANK_A, 32, 4, 32, 144), B8_C8(192)}},
    /* A36 and A37 lie where the high bytes of A0-3 and A24-27 would. */
    [A24U40] = {"A24u40_A14u32_B8_C8", 256, 8, {12, 6}, 0x500,
        {HEADER_32, RUN(BANK_A, 0, 4, 32, 16), A40_RUN(4, 20), RUN(BANK_A, 24, 4, 32, 112),
         A40_RUN(28, 4), RUN(BANK_A, 32, 5, 32, 144), RUN(BANK_A, 37, 1, 32, 184), B8_C8(192)}},
    /* Media sets read the MPEC counters as A counters. */
    [MPEC8U64] = {"MPEC8u64_B8_C8", 192, 16, {13, 9}, 0x104,
        {HEADER_64, RUN(BANK_A, 0, 8, 64, 32), B8_C8(96)}},
    [MPEC8U32] = {"MPEC8u32_B8_C8", 128, 16, {14, 10}, 0x204,
        {HEADER_64, RUN(BANK_A, 0, 8, 32, 32), B8_C8(64)}},
    [PEC64U64] = {"PEC64u64", 576, 16, {0, 11}, 0x10105,
        {HEADER_64, RUN(BANK_PEC, 0, 64, 64, 32)}},
};

/* The timestamp lies last, so that a report whose end a power cut has zeroed makes no step. */
#define TOTALS(count) {"TOTALS" #count "u64", 8 * ((count) + 1), 0, {0, 0}, 0, \
    {RUN(BANK_TIME, 0, 1, 64, 8 * (count)), RUN(BANK_NAMED, 0, count, 64, 0)}}

/* Smallest first. */
static const struct oa_layout totals_layouts[] = {TOTALS(15), TOTALS(63)};
// clang-format on

/* Newest first. */
static const struct {
    enum oa_unit unit;
    enum generation since;
    const struct oa_layout *layout;
} unit_layouts[] = {
    {OA_UNIT_MEDIA, GENERATION_METEOR_LAKE, &layouts[MPEC8U32]},
    {OA_UNIT_RENDER, GENERATION_XE2, &layouts[PEC64U64]},
    {OA_UNIT_RENDER, GENERATION_DG2, &layouts[A24U40]},
    {OA_UNIT_RENDER, GENERATION_8, &layouts[A32U40]},
    {OA_UNIT_RENDER, GENERATION_HASWELL, &layouts[A45]},
};

/* Above any shipped part, so that a recording that does not tell errs towards reporting a hole. */
#define ASSUMED_MAX_FREQUENCY_HZ 3e9
enum { ASSUMED_EU_COUNT = 512, EVENTS_PER_EU_CLOCK = 2 };

const struct oa_layout *oa_layout_by_format(enum dialect dialect, uint32_t format_id)
{
    for (size_t i = 0; format_id && i < LENGTH(layouts); i++)
        if (layouts[i].format_ids[dialect] == format_id)
            return &layouts[i];
    return NULL;
}

const struct oa_layout *oa_layout_for(const struct platform *platform, enum oa_unit unit)
{
    for (size_t i = 0; i < LENGTH(unit_layouts); i++)
        if (unit_layouts[i].unit == unit && platform->generation >= unit_layouts[i].since)
            return unit_layouts[i].layout;
    return NULL;
}

const struct oa_layout *oa_layout_for_totals(size_t count)
{
    for (size_t i = 0; i < LENGTH(totals_layouts); i++)
        if (count <= totals_layouts[i].runs[1].count)
            return &totals_layouts[i];
    return NULL;
}

bool oa_layout_holds_totals(const struct oa_layout *layout)
{
    return oa_layout_slot(layout, BANK_NAMED, 0) >= 0;
}

const struct oa_layout *oa_layout_named(const char *name, size_t length)
{
    for (size_t i = 0; i < LENGTH(totals_layouts) + LENGTH(layouts); i++) {
        const struct oa_layout *layout =
            i < LENGTH(layouts) ? &layouts[i] : &totals_layouts[i - LENGTH(layouts)];
        if (strlen(layout->name) == length && memcmp(layout->name, name, length) == 0)
            return layout;
    }
    return NULL;
}

int oa_layout_slot(const struct oa_layout *layout, enum counter_bank bank, unsigned int number)
{
    int slot = 0;
    for (const struct field_run *run = layout->runs; run->count; slot += run++->count)
        if (run->bank == bank && number - run->first < run->count)
            return slot + (int)(number - run->first);
    return -1;
}

static double peak_counts_per_second(const struct oa_layout *layout, const struct field_run *run,
                                     const struct gpu *gpu)
{
    if (run->bank == BANK_TIME)
        return (double)gpu->report_clock_hz;
    double clock_hz =
        gpu->max_frequency_hz ? (double)gpu->max_frequency_hz : ASSUMED_MAX_FREQUENCY_HZ;
    /* The counters that sum over all EUs are the wide ones, except on Haswell, which has none. */
    bool sums_eus = run->bits > 32 || (layout == &layouts[A45] && run->bank == BANK_A);
    uint32_t eus = topology_eu_count(&gpu->topology);
    return sums_eus ? clock_hz * EVENTS_PER_EU_CLOCK * (eus ? eus : ASSUMED_EU_COUNT) : clock_hz;
}

int64_t oa_layout_wrap_ns(const struct oa_layout *layout, const struct gpu *gpu)
{
    double shortest_ns = 0x1p60;
    for (const struct field_run *run = layout->runs; run->count; run++) {
        double seconds = (double)low_bits(run->bits) / peak_counts_per_second(layout, run, gpu);
        shortest_ns = MIN(shortest_ns, seconds * (double)NS_PER_S);
    }
    return (int64_t)shortest_ns;
}
