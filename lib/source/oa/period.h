/* The OA timer fires every 2^(exponent + 1) ticks of the report clock. */
#pragma once

#include "counters/layout.h"

enum { OA_EXPONENT_MAX = 31 };

/* Rounded up, as the kernel does for its rate limit. */
int64_t oa_period_ns(const struct gpu *gpu, unsigned int exponent);

/* The exponent whose period is off by the smallest factor. */
unsigned int oa_nearest_exponent(const struct gpu *gpu, int64_t period_ns);

/* The largest exponent at which no counter can wrap unseen, even if one report is lost. */
unsigned int oa_safe_exponent(const struct gpu *gpu, const struct oa_layout *layout);
