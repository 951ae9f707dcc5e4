/* Rows of regions as a tree, for people to read. */
#pragma once

#include "rows/sink.h"

struct tree_row {
    const struct row *row;
    size_t depth;
};

typedef ARRAY(struct tree_row) row_tree;

/* Whether its rows are shown so: not where the user has chosen an order, or some of them. */
static inline bool result_is_tree(const struct result *result)
{
    return result->table->by == BY_REGION && !row_choice_is_any(&result->choice);
}

/* Each comes after its parent, and those of one parent stay in order. False when memory runs out.
 */
bool row_tree_make(row_tree *tree, const struct row *rows, size_t count);
