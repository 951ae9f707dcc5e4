/* Turns sums into a row's values: runs the equations, adds the monitor's metrics, applies -c. */
#pragma once

#include "analysis/tally.h"
#include "analysis/usage/usage.h"
#include "metrics/evaluator.h"
#include "rows/row.h"
#include "rows/selection.h"

struct row_maker {
    struct evaluator *evaluator; /* NULL with no counter stream */
    uint64_t clock_hz;
    size_t counter_columns;
    selection usage_columns; /* those of the monitor's that follow the counters' */

    /* Every column, and the values of the latest row. */
    ARRAY(struct column) columns;
    struct value *values;

    /* The same for the columns that are shown. `picked` is empty when those are all. */
    selection picked;
    ARRAY(struct column) picked_columns;
    struct value *picked_values;
};

/* Starts from a zeroed maker. */
bool row_maker_init(struct row_maker *maker, const struct recording_header *header, bool with_usage,
                    struct error *error);

/* Settles which columns are shown, and tells the result. */
bool row_maker_select(struct row_maker *maker, const char *const *lists, size_t list_count,
                      struct result *result, struct error *error);

/* Fills all but the row's key. `usage` may be NULL. The values last until the next call. */
bool row_maker_fill(struct row_maker *maker, const struct tally *tally, struct usage *usage,
                    struct row *row, struct error *error);

/* Two parts of that, for a grouper that sets `values` itself. */
const struct value *row_maker_shown(struct row_maker *maker);
int64_t row_maker_measured_ns(const struct row_maker *maker, const struct counter_sums *sums);

void row_maker_free(struct row_maker *maker);

/* Every metric of the latest row, whichever -c shows. */
static inline struct metrics_view row_maker_metrics(const struct row_maker *maker)
{
    return (struct metrics_view){maker->columns.items, maker->values, maker->columns.count};
}
