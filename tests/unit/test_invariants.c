#include "gpuprof/doctor/invariants.h"

#include "base/clock.h"
#include "unit.h"

static const struct column columns[] = {
    {"GpuTime", "", "", "", "ns", NULL},
    {"AvgGpuCoreFrequency", "", "", "", "hz", NULL},
    {"GpuUtilization", "", "", "", "percent", NULL},
};

/* A letter for each invariant of a capture that was to last a second: P, F or S. */
static const char *judge(uint64_t time_ms, uint64_t mhz, double busy, int64_t first_sample_ms,
                         uint64_t reports)
{
    static char letters[INVARIANT_COUNT + 1];
    static struct result result;
    const struct value values[] = {value_integer(time_ms * 1000000), value_integer(mhz * 1000000),
                                   value_real(busy)};
    result = (struct result){
        .gpu = {.min_frequency_hz = 300000000, .max_frequency_hz = 1300000000},
        .period_ns = NS_PER_MS,
        .zero_ns = first_sample_ms * NS_PER_MS,
        .columns = columns,
        .column_count = LENGTH(columns),
        .capture = {.reports = reports, .measured_ns = (int64_t)time_ms * NS_PER_MS},
        .total = &(struct row){.values = values},
    };
    struct invariant invariants[INVARIANT_COUNT];
    invariants_check(&(struct trial){&result, 0, 10 * NS_PER_MS, NS_PER_S, 1020 * NS_PER_MS},
                     invariants);
    result.total = NULL;
    for (size_t i = 0; i < INVARIANT_COUNT; i++)
        letters[i] = "PFS"[invariants[i].outcome];
    return letters;
}

TEST(each_invariant_catches_its_own_fault)
{
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, 95, 2, 1005), "PPPPPP");
    CU_ASSERT_STRING_EQUAL(judge(502, 2400, 95, 2, 1005), "FPPPFP"); /* time halved, as by IGT */
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, 95, -5000, 1005), "PFPPPP");
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, 95, 2, 502), "PPFPPP");
    CU_ASSERT_STRING_EQUAL(judge(1005, 100, 95, 2, 1005), "PPPPFP");
    CU_ASSERT_STRING_EQUAL(judge(1005, 100, 5, 2, 1005), "PPPPPP");
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, 999, 2, 1005), "PPPPPF");
    CU_ASSERT_STRING_EQUAL(judge(1005, 1200, NAN, 2, 1005), "PPPPPS");
}
