/* The tree of the rows of regions. */
#pragma once

#include "analysis/regions/owners.h"
#include "analysis/spans/overlap.h"

/*
 * For each row, the innermost one that is around every run of it, plus one; or 0. So no row has
 * more time than the one that it stands under. For the caller to free; NULL when memory runs out.
 */
uint32_t *nesting_find(const struct stretch_rows *rows, size_t row_count,
                       const struct owners *owners);
