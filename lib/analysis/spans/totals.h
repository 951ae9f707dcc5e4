/* What the program did in all: a few metrics that the total row gains when there are spans. */
#pragma once

#include "analysis/row_maker.h"

enum { SPAN_TOTAL_COUNT = 8 };

/* A zeroed one has no columns and has seen nothing. */
struct span_totals {
    bool has_columns;
    uint64_t sums[SPAN_TOTAL_COUNT];
};

/* They must be the maker's last. */
bool span_totals_add_columns(struct span_totals *totals, struct row_maker *maker,
                             struct error *error);

void span_totals_take(struct span_totals *totals, const struct span *span);

/* Gives the maker the values, or takes the columns away again when there was no span. */
void span_totals_settle(const struct span_totals *totals, struct row_maker *maker,
                        struct result *result);

/* Whether that is the name of one of their columns. */
bool span_totals_have(const char *name);
