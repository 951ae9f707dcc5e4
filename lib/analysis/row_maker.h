/* One table's columns, and how its rows get their values from sums. */
#pragma once

#include "analysis/doubt.h"
#include "analysis/tally.h"
#include "analysis/usage/usage.h"
#include "rows/row.h"

/* Where a column's value comes from, if not from the equations. Each numbers its own values. */
enum block { BLOCK_USAGE, BLOCK_SPANS, BLOCK_PROGRAM, BLOCK_COUNT };

/* What a row is made from. The columns of what is NULL are unknown; there is always a tally. */
struct row_sums {
    const struct tally *tally;
    struct usage *usage;
    const struct value *spans, *program;
    const struct counter_doubt *doubt; /* where the tally is an estimate */
};

struct row_maker;

/* Starts with the columns of `evaluator`, which it borrows and which may be NULL. */
bool row_maker_new(struct row_maker **maker, struct table table, struct evaluator *evaluator,
                   uint64_t clock_hz, struct error *error);

/* False when memory runs out. */
bool row_maker_add(struct row_maker *maker, const struct column *column, enum block block,
                   size_t number);

/* After the last column: settles which are shown, by the lists of -c. */
bool row_maker_select(struct row_maker *maker, const char *const *lists, size_t list_count,
                      struct error *error);

bool row_maker_has(const struct row_maker *maker, enum block block);
struct evaluator *row_maker_evaluator(const struct row_maker *maker);

/* With the columns that are shown, and with all of them. */
struct table *row_maker_table(struct row_maker *maker);
const struct table *row_maker_all(const struct row_maker *maker);

/* Fills all but the row's keys, and of its flags only FLAG_UNRESOLVED. The values last until the
 * next call. */
bool row_maker_fill(struct row_maker *maker, const struct row_sums *sums, struct row *row,
                    struct error *error);

/* The row that was last filled, with every metric whichever -c shows. */
struct row row_maker_unselected(const struct row_maker *maker, const struct row *row);

/* Two parts of filling, for a grouper that runs the evaluator's program on many rows at once. */
const struct value *row_maker_take_lane(struct row_maker *maker, size_t lane);
int64_t row_maker_measured_ns(const struct row_maker *maker, const struct counter_sums *sums);

void row_maker_free(struct row_maker *maker);
