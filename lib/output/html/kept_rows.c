#include "output/html/kept_rows.h"

#include "rows/span_metrics.h"

enum { ROWS_MAX = 200, NAMES_MAX = 500 };

/* The page has each name several times, and one of C++ can take kilobytes. */
enum { TEXT_BYTES_MAX = 128 << 10 };

static size_t text_bytes(const struct row *row)
{
    size_t bytes = 0;
    for (size_t i = 0; i < row->keys.count; i++)
        bytes += row->keys.items[i].text ? strlen(row->keys.items[i].text) : 0;
    return bytes;
}

static double frame_ns(const struct row *row)
{
    struct value time = row_value(row, span_metrics[METRIC_FRAME_TIME].column.name);
    return value_known(time) ? value_as_real(time) : (double)(row->end_ns - row->start_ns);
}

static size_t place_by_length(const struct kept_rows *kept, const struct row *row)
{
    double ns = frame_ns(row);
    size_t place = kept->rows.count;
    while (place && frame_ns(kept->rows.items[place - 1]) < ns)
        place--;
    return place;
}

bool kept_rows_add(struct kept_rows *kept, const struct result *result, const struct row *row)
{
    enum grouping by = row->table->by;
    size_t limit = grouping_is_by_span(by) && !groupings[by].is_single ? NAMES_MAX : ROWS_MAX;
    limit = kept->text_bytes < TEXT_BYTES_MAX ? limit : kept->rows.count;
    kept->are_longest = by == BY_FRAME && !(row->table == result->table && result->choice.sort);
    size_t place = kept->are_longest ? place_by_length(kept, row) : kept->rows.count;
    kept->left_out += kept->rows.count == limit;
    if (place == limit)
        return true;
    if (kept->rows.count == limit)
        free(kept->rows.items[--kept->rows.count]);
    struct row *copy = array_reserve(&kept->rows, kept->rows.count + 1) ? row_copy(row) : NULL;
    if (!copy)
        return false;
    kept->text_bytes += kept->are_longest ? 0 : text_bytes(row);
    struct row **at = kept->rows.items + place;
    memmove(at + 1, at, (kept->rows.count++ - place) * sizeof(struct row *));
    *at = copy;
    return true;
}

void kept_rows_free(struct kept_rows *kept)
{
    ARRAY_FOREACH (row, &kept->rows)
        free(*row);
    array_free(&kept->rows);
}
