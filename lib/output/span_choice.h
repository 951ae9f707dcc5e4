/* Which metrics people are shown for each kernel, call or region when -c does not say. */
#pragma once

#include "analysis/spans/survey.h"
#include "rows/row.h"

struct column_choice {
    size_t count;
    size_t numbers[2 * COUNTER_KINDS_MAX + 16]; /* each counter may have its coverage */
};

/* A narrow terminal loses columns from the right, so what tells most in least room comes first. */
struct column_choice span_choice(const struct result *result);

/* Whether rows have counters, and so a count of samples behind them. A call's have none. */
bool spans_show_samples(const struct result *result);
