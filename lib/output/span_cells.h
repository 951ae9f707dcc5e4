/* What each field of a layout says of a row, and the legend that this calls for. */
#pragma once

#include "output/phrases.h"
#include "output/span_layout.h"

/* The whole of a FIELD_NAME. */
const char *span_cell_name(const struct span_field *field, const struct row *row);

/* The text of any other field. */
struct phrase span_cell(const struct span_layout *layout, const struct span_field *field,
                        const struct row *row);

/* Whether it counts bytes, and its rows know the time to divide them by. */
bool span_column_has_rate(const struct table *table, const struct column *column);

/* Any of the row's values, with its uncertainty. */
struct phrase span_metric_cell(const struct row *row, size_t column);

/* The column of the share of a peak that its limit is about, else of the highest; or -1. */
ptrdiff_t span_telling_peak(const struct row *row);

/* What a FIELD_RATE shows, for each nanosecond. Not finite when unknown. */
double span_cell_rate(const struct row *row, size_t column);

/* What the row's flags mean, in words. */
struct phrase span_doubts(const struct row *row);

/* Each has a line of the legend, which is shown only if a cell needs it. The flags' follow. */
enum legend_item { LEGEND_PEAK, LEGEND_ESTIMATE, LEGEND_FLAGS };
enum { LEGEND_ITEM_COUNT = LEGEND_FLAGS + ROW_FLAG_COUNT };

/* A bit for each item that the cell with that text needs. */
unsigned int span_cell_legend(const struct span_layout *layout, const struct span_field *field,
                              const struct row *row, const char *text);

struct phrase span_legend_line(unsigned int item);
