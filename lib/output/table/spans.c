/* Kernels, calls or regions, one a line: their times, then as many metrics as fit. */
#include <inttypes.h>

#include "base/text.h"
#include "base/unit.h"
#include "output/phrases.h"
#include "output/span_choice.h"
#include "output/table/table.h"

enum { EXACT_BELOW = 100000000 };

static const char *const flag_marks[ROW_FLAG_COUNT] = {
    [FLAG_OVERLAP] = "overlap", [FLAG_SHORT] = "short",           [FLAG_UNSAMPLED] = "unsampled",
    [FLAG_SHARED] = "shared",   [FLAG_UNRESOLVED] = "unresolved", [FLAG_ELSEWHERE] = "elsewhere"};

static bool add_heading(struct span_table *table, const char *heading, enum grid_align align,
                        enum grid_squeeze squeeze)
{
    struct grid_column column = {heading, align, squeeze};
    return array_extend(&table->headings, &column, 1);
}

/* In a mean of repeats, a column that is never dropped has its spread beside it. */
static bool show(struct span_table *table, const struct result *result, size_t column,
                 enum grid_squeeze squeeze)
{
    struct shown_column shown = {column, result->run_count > 1 && squeeze == GRID_KEEP};
    return array_extend(&table->shown, &shown, 1) &&
           add_heading(table, result->table->columns[column].name, GRID_QUANTITY, squeeze) &&
           (!shown.has_spread || add_heading(table, "", GRID_RIGHT, GRID_KEEP));
}

static bool show_usual(struct span_table *table, const struct result *result)
{
    struct column_choice choice = span_choice(result->table);
    bool added = true;
    for (size_t i = 0; i < choice.count; i++)
        added &= show(table, result, choice.numbers[i], i ? GRID_DROP : GRID_KEEP);
    return added;
}

static bool choose_columns(struct span_table *table, const struct result *result)
{
    bool added = add_heading(table, groupings[result->table->by].title, GRID_LEFT, GRID_NAME) &&
                 add_heading(table, "Count", GRID_RIGHT, GRID_KEEP) &&
                 (result->table->columns_were_chosen || show_usual(table, result));
    for (size_t i = 0; result->table->columns_were_chosen && i < result->table->column_count; i++)
        if (strcmp(result->table->columns[i].name, "Count") != 0)
            added &= show(table, result, i, GRID_KEEP);
    added = added &&
            (!spans_show_samples(result) || add_heading(table, "Samples", GRID_RIGHT, GRID_KEEP)) &&
            add_heading(table, "", GRID_LEFT, GRID_KEEP);
    table->grid.columns = table->headings.items;
    table->grid.column_count = table->headings.count;
    return added;
}

/* What was counted in the spans themselves is exact, and is shown so while it is short enough. */
static void add_value(struct grid *grid, const struct column *column, struct value value)
{
    const struct unit *unit = unit_find(column->unit);
    if (strcmp(column->group, SPAN_COUNTER_GROUP) == 0 && unit->kind == UNIT_COUNT &&
        value.kind == VALUE_INTEGER && value.integer < EXACT_BELOW)
        grid_add(grid, STYLE_PLAIN, "%" PRIu64, value.integer);
    else
        grid_add(grid, STYLE_PLAIN, "%s", quantity_text(value, unit).text);
}

bool span_table_add(struct span_table *table, const struct result *result, const struct row *row,
                    struct error *error)
{
    if (!table->grid.columns && !choose_columns(table, result))
        return fail_no_memory(error);
    struct grid *grid = &table->grid;
    grid_add(grid, STYLE_BOLD, "%s", keys_label(&row->keys).text);
    grid_add(grid, STYLE_PLAIN, "%s", phrase_row_count(row).text);
    ARRAY_FOREACH (shown, &table->shown) {
        add_value(grid, &result->table->columns[shown->number], row->values[shown->number]);
        if (shown->has_spread)
            grid_add(grid, STYLE_PLAIN, "%s", phrase_row_spread(row, shown->number).text);
    }
    if (spans_show_samples(result))
        grid_add(grid, STYLE_PLAIN, "%" PRIu64, row->samples);
    char marks[64] = "";
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++)
        if (row_has_flag(row, flag))
            text_append(marks, sizeof marks, "%s%s", *marks ? "," : "", flag_marks[flag]);
    grid_add(grid, STYLE_WARNING, "%s", marks);
    return true;
}

bool span_table_print(struct span_table *table, const struct terminal *terminal,
                      struct error *error)
{
    if (!table->grid.columns)
        return true;
    fputc('\n', terminal->out);
    return grid_print(&table->grid, terminal, error);
}

void span_table_free(struct span_table *table)
{
    ARRAY_FOREACH (cell, &table->grid.cells)
        free(cell->text);
    array_free(&table->grid.cells);
    array_free(&table->headings);
    array_free(&table->shown);
}
