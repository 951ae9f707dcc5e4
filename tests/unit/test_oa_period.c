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

TEST(counters_that_never_wrap_have_a_longest_period_too)
{
    const struct gpu gpu = {.report_clock_hz = 19200000};
    unsigned int exponent = oa_safe_exponent(&gpu, oa_layout_by_format(DIALECT_XE, 11));
    CU_ASSERT_EQUAL(oa_period_ns(&gpu, exponent), 1747626667);
}
