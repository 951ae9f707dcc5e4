#include "base/clock.h"
#include "source/oa/period.h"
#include "unit.h"

TEST(the_nearest_period_is_off_by_the_smallest_factor)
{
    const struct gpu gpu = {.report_clock_hz = 19200000};
    CU_ASSERT_EQUAL(oa_period_ns(&gpu, 13), 853334);
    CU_ASSERT_EQUAL(oa_nearest_exponent(&gpu, 1200 * NS_PER_US), 13);
    CU_ASSERT_EQUAL(oa_nearest_exponent(&gpu, 1210 * NS_PER_US), 14);
    CU_ASSERT_EQUAL(oa_nearest_exponent(&gpu, 1), 0);
    CU_ASSERT_EQUAL(oa_nearest_exponent(&gpu, INT64_MAX), OA_EXPONENT_MAX);
}

TEST(a_safe_period_on_haswell_is_under_half_of_its_41_ms_wrap)
{
    struct gpu gpu = {.report_clock_hz = 12500000, .max_frequency_hz = 1300000000};
    gpu.topology = (struct topology){2, 2, 10, {{0x3ff, 0x3ff}, {0x3ff, 0x3ff}}};
    unsigned int exponent = oa_safe_exponent(&gpu, oa_layout_by_format(DIALECT_I915, 5));
    CU_ASSERT_EQUAL(oa_period_ns(&gpu, exponent), 10485760);
}

TEST(a_safe_period_leaves_a_margin_for_counters_that_outrun_the_clock)
{
    struct gpu gpu = {.report_clock_hz = 38400000, .max_frequency_hz = 2250000000};
    topology_fill(&gpu.topology, 1, 8, 16);
    unsigned int exponent = oa_safe_exponent(&gpu, oa_layout_by_format(DIALECT_I915, 12));
    CU_ASSERT_EQUAL(oa_period_ns(&gpu, exponent), 109226667);
}
