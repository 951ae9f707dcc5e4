/* Warnings about what the figures mean, as opposed to what the recording lost. */
#pragma once

#include "rows/row.h"

/* `total` is every metric of the result's total row. */
void caveats_add(struct result *result, struct metrics_view total);
