/* As many rows of a table as a page has room for. */
#pragma once

#include "rows/sink.h"

/* A zeroed one is empty. */
struct kept_rows {
    ARRAY(struct row *) rows;
    size_t left_out, text_bytes;
    bool are_longest; /* of frames, the longest first; else the first that came */
};

/* False when memory runs out. The copy borrows the row's table. */
bool kept_rows_add(struct kept_rows *kept, const struct result *result, const struct row *row);

void kept_rows_free(struct kept_rows *kept);
