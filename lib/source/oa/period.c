#include "source/oa/period.h"

#include <math.h>

#include "base/array.h"
#include "base/clock.h"

/*
 * Some 32-bit counters gain more than one a clock, by how much is not documented: those of memory
 * traffic can wrap in about a second. Capture also waits for a report at each end.
 */
#define LONGEST_PERIOD_NS (125 * NS_PER_MS)

int64_t oa_period_ns(const struct gpu *gpu, unsigned int exponent)
{
    return (int64_t)howmany((uint64_t)NS_PER_S << (exponent + 1), gpu->report_clock_hz);
}

unsigned int oa_nearest_exponent(const struct gpu *gpu, int64_t period_ns)
{
    unsigned int exponent = 0;
    while (exponent < OA_EXPONENT_MAX &&
           (double)oa_period_ns(gpu, exponent) * M_SQRT2 < (double)period_ns)
        exponent++;
    return exponent;
}

unsigned int oa_safe_exponent(const struct gpu *gpu, const struct oa_layout *layout)
{
    int64_t longest_ns = MIN(oa_layout_wrap_ns(layout, gpu) / 2, LONGEST_PERIOD_NS);
    unsigned int exponent = 0;
    while (exponent < OA_EXPONENT_MAX && oa_period_ns(gpu, exponent + 1) < longest_ns)
        exponent++;
    return exponent;
}
