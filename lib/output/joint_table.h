/* The columns of several GPUs' tables as those of one, for formats with a single heading. */
#pragma once

#include "rows/row.h"

/* A zeroed one has no columns. It borrows their texts. */
struct joint_table {
    struct table table;
    ARRAY(struct column) columns;
    ARRAY(struct value) values;
};

/* For each column of a table, its number in the joint one. */
typedef ARRAY(size_t) column_places;

/* Adds the columns that it lacks. False when memory runs out. */
bool joint_table_add(struct joint_table *joint, const struct table *table, column_places *places);

/* A row's values in the joint columns, unknown where it has none. They last until the next call. */
const struct value *joint_table_place(struct joint_table *joint, const column_places *places,
                                      const struct value *values);

void joint_table_free(struct joint_table *joint);
