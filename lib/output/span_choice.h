/* Which metrics people are shown for each kernel, call or region when -c does not say. */
#pragma once

#include "rows/sink.h"
#include "rows/span_metrics.h"

/* Each counter may have its coverage. */
enum { COUNTER_COLUMNS_MAX = 2 * COUNTER_KINDS_MAX };

struct column_choice {
    size_t count;
    size_t numbers[COUNTER_COLUMNS_MAX + 16];
};

/* A narrow terminal loses columns from the right, so what tells most in least room comes first. */
struct column_choice span_choice(const struct table *table);

/* Whether rows have counters, and so a count of samples behind them. A call's have none. */
bool spans_show_samples(const struct result *result);
