#include "counters/accumulate.h"

#include "base/array.h"
#include "base/bytes.h"
#include "unit.h"

enum { FORMAT_IDS = 20, REPORTS = 600, STRIDE = REPORT_SIZE_MAX + 8 };

static uint8_t reports[REPORTS * STRIDE];

static void store(uint8_t *report, const struct field_run *run, size_t index, uint64_t value)
{
    size_t size = run->bits > 40 ? 8 : 4;
    memcpy(report + run->offset + size * index, &value, size);
    if (run->bits == 40)
        report[run->high_offset + index] = (uint8_t)(value >> 32);
}

/* Steps of every size, from nothing to a whole lap less one. */
static uint64_t random_step(uint64_t *seed, unsigned int bits)
{
    uint64_t number = unit_random(seed);
    return number % 8 == 0 ? low_bits(bits)
                           : unit_random(seed) & low_bits((unsigned int)(number >> 8) % (bits + 1));
}

/* Counters start anywhere and grow by known steps. The bytes between them are noise. */
static struct counter_sums make_reports(const struct oa_layout *layout, size_t count,
                                        uint64_t *seed)
{
    struct counter_sums truth = {0};
    for (size_t i = 0; i < count * STRIDE; i++)
        reports[i] = (uint8_t)unit_random(seed);
    uint64_t *total = truth.slots;
    for (const struct field_run *run = layout->runs; run->count; run++) {
        for (size_t i = 0; i < run->count; i++, total++) {
            uint64_t start = unit_random(seed);
            for (size_t n = 0; n < count; n++) {
                *total += n ? random_step(seed, run->bits) : 0;
                store(reports + n * STRIDE, run, i, start + *total);
            }
        }
    }
    return truth;
}

static void check_layout(const struct oa_layout *layout, uint64_t *seed)
{
    static const size_t counts[] = {2, 3, 4, 5, 8, 9, 17, 64, 65, 66, 257, 511, REPORTS};
    for (size_t i = 0; i < LENGTH(counts); i++) {
        struct counter_sums truth = make_reports(layout, counts[i], seed), fast = {0},
                            portable = {0};
        struct report_run run = {reports + STRIDE, STRIDE, counts[i] - 1};
        oa_accumulate(layout, reports, run, &fast);
        oa_accumulate_portable(layout, reports, run, &portable);
        CU_ASSERT(memcmp(&portable, &truth, sizeof truth) == 0);
        CU_ASSERT(memcmp(&fast, &truth, sizeof truth) == 0);
    }
}

TEST(both_accumulators_give_the_true_sums_from_any_start_through_any_wrap)
{
    uint64_t seed = 1;
    size_t checked = 0;
    for (enum dialect dialect = 0; dialect < DIALECT_COUNT; dialect++) {
        for (uint32_t id = 0; id < FORMAT_IDS; id++) {
            const struct oa_layout *layout = oa_layout_by_format(dialect, id);
            if (layout)
                check_layout(layout, &seed);
            checked += layout != NULL;
        }
    }
    CU_ASSERT_EQUAL(checked, 12);
}

/* Offsets as the kernel's and IGT's documentation give them, not as our table does. */
TEST(counters_lie_where_the_hardware_puts_them)
{
    static const struct {
        uint32_t xe_format;
        enum counter_bank bank;
        unsigned int number;
        size_t offset;
        uint64_t weight;
    } places[] = {
        {4, BANK_CLOCK, 0, 12, 1},        {4, BANK_A, 0, 160, 1ULL << 32},
        {4, BANK_A, 31, 191, 1ULL << 32}, {4, BANK_A, 35, 156, 1},
        {4, BANK_C, 7, 252, 1},           {5, BANK_A, 0, 160, 1ULL << 32},
        {6, BANK_A, 36, 160, 1},          {6, BANK_A, 37, 184, 1},
        {6, BANK_A, 4, 164, 1ULL << 32},  {6, BANK_A, 28, 188, 1ULL << 32},
        {6, BANK_A, 27, 124, 1},          {9, BANK_A, 7, 88, 1},
        {9, BANK_C, 0, 128, 1},           {10, BANK_TIME, 0, 8, 1},
        {10, BANK_A, 7, 60, 1},           {10, BANK_B, 0, 64, 1},
        {11, BANK_CLOCK, 0, 24, 1},       {11, BANK_PEC, 63, 536, 1},
    };
    for (size_t i = 0; i < LENGTH(places); i++) {
        const struct oa_layout *layout = oa_layout_by_format(DIALECT_XE, places[i].xe_format);
        uint8_t before[REPORT_SIZE_MAX] = {0}, after[REPORT_SIZE_MAX] = {0};
        struct counter_sums sums = {0}, expected = {0};
        after[places[i].offset] = 1;
        oa_accumulate(layout, before, (struct report_run){after, 0, 1}, &sums);
        int slot = oa_layout_slot(layout, places[i].bank, places[i].number);
        REQUIRE(slot >= 0);
        expected.slots[slot] = places[i].weight;
        CU_ASSERT(memcmp(&sums, &expected, sizeof sums) == 0);
    }
}
