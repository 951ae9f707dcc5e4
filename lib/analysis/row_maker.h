/* One table's columns, and how its rows get their values from sums. */
#pragma once

#include "analysis/blend.h"
#include "analysis/usage/usage.h"
#include "rows/row.h"
#include "rows/selection.h"

/* Where a column's value comes from, if not from the equations. Each numbers its own values. */
enum block { BLOCK_USAGE, BLOCK_SPANS, BLOCK_FRAMES, BLOCK_PROGRAM, BLOCK_COUNT };

/* What a row is made from. The columns of what is NULL are unknown. */
struct row_sums {
    struct blend_sums counters;
    struct usage *usage;
    const struct value *spans, *frames, *program;
};

struct row_maker;

/* Starts with the columns of `blend`, which it borrows and which may be NULL. */
bool row_maker_new(struct row_maker **maker, struct table table, struct blend *blend,
                   struct error *error);

/* False when memory runs out. */
bool row_maker_add(struct row_maker *maker, const struct column *column, enum block block,
                   size_t number);

/* After the last column: settles which are shown. */
bool row_maker_select(struct row_maker *maker, struct metric_choice choice, struct error *error);

bool row_maker_has(const struct row_maker *maker, enum block block);
struct blend *row_maker_blend(const struct row_maker *maker);

/* With the columns that are shown, and with all of them. */
struct table *row_maker_table(struct row_maker *maker);
const struct table *row_maker_all(const struct row_maker *maker);

/* Fills all but the row's keys, and of its flags only FLAG_UNRESOLVED. The values last until the
 * next call. */
bool row_maker_fill(struct row_maker *maker, const struct row_sums *sums, struct row *row,
                    struct error *error);

/* The row that was last filled, with every metric whichever -c shows. */
struct row row_maker_unselected(const struct row_maker *maker, const struct row *row);

/* For a grouper that runs the program of a single set on many rows at once. */
const struct value *row_maker_take_lane(struct row_maker *maker, size_t lane);

void row_maker_free(struct row_maker *maker);
