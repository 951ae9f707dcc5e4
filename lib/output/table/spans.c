/* Rows of spans, one a line: the fields of their layout, as far as those fit. */
#include "output/span_cells.h"
#include "output/table/table.h"
#include "rows/tree.h"

/* What it takes to spell out the essential fields, beside a name that is worth reading. */
enum { BRIEF_BELOW_WIDTH = 160 };

/* A pipe has room for all, but nobody reads further for metrics that they did not ask for. */
enum { UNASKED_WIDTH_MAX = 280 };

/* Single runs may come by the million, so they are laid out a page at a time. */
enum { PAGE_ROWS = 10000 };

static struct grid_column column_of(const struct span_field *field)
{
    static const enum grid_align aligns[] = {
        [FIELD_NAME] = GRID_LEFT,    [FIELD_WORD] = GRID_LEFT,     [FIELD_NUMBER] = GRID_RIGHT,
        [FIELD_START] = GRID_RIGHT,  [FIELD_COUNT] = GRID_RIGHT,   [FIELD_METRIC] = GRID_QUANTITY,
        [FIELD_SPREAD] = GRID_RIGHT, [FIELD_RATE] = GRID_QUANTITY, [FIELD_LIMIT] = GRID_LEFT,
        [FIELD_PEAK] = GRID_LEFT,    [FIELD_SAMPLES] = GRID_RIGHT, [FIELD_FLAGS] = GRID_LEFT};
    enum grid_squeeze squeeze = field->is_optional ? GRID_DROP : GRID_KEEP;
    if (field->kind == FIELD_SPREAD || field->kind == FIELD_RATE)
        squeeze = GRID_FOLLOW;
    return (struct grid_column){field->heading, aligns[field->kind],
                                field->kind == FIELD_NAME ? GRID_NAME : squeeze};
}

static bool choose_columns(struct span_table *table, const struct terminal *terminal,
                           const struct result *result, const struct row *first)
{
    table->layout.is_brief = terminal->width < BRIEF_BELOW_WIDTH;
    if (!span_layout_make(&table->layout, result, first))
        return false;
    ARRAY_FOREACH (field, &table->layout.fields) {
        struct grid_column column = column_of(field);
        if (!array_extend(&table->headings, &column, 1) || !array_append(&table->legends))
            return false;
    }
    table->grid =
        (struct grid){table->headings.items, table->headings.count, .names = &table->names};
    return true;
}

static bool turn_page(struct span_table *table, const struct terminal *terminal,
                      const struct result *result, struct error *error)
{
    if (!groupings[result->table->by].is_single ||
        table->grid.cells.count < PAGE_ROWS * table->grid.column_count)
        return true;
    bool printed = span_table_print(table, terminal, result, error);
    /* A few names are kept, to read the same on each page. Many would be shortened anew for each.
     */
    if (table->names.names.keys.count > ELISION_UNIQUE_MAX)
        elisions_free(&table->names);
    return printed;
}

static bool add_line(struct span_table *table, const struct terminal *terminal,
                     const struct result *result, struct tree_row line, struct error *error)
{
    const struct row *row = line.row;
    if (!table->grid.columns && !choose_columns(table, terminal, result, row))
        return fail_no_memory(error);
    if (!turn_page(table, terminal, result, error))
        return false;
    for (size_t i = 0; i < table->layout.fields.count; i++) {
        const struct span_field *field = &table->layout.fields.items[i];
        if (field->kind == FIELD_NAME) {
            grid_add(&table->grid, i ? STYLE_PLAIN : STYLE_BOLD, "%s", span_cell_name(field, row));
            grid_indent(&table->grid, i ? 0 : line.depth);
            continue;
        }
        struct phrase cell = span_cell(&table->layout, field, row);
        grid_add(&table->grid, field->kind == FIELD_FLAGS ? STYLE_WARNING : STYLE_PLAIN, "%s",
                 cell.text);
        table->legends.items[i] |= span_cell_legend(&table->layout, field, row, cell.text);
    }
    return true;
}

bool span_table_add(struct span_table *table, const struct terminal *terminal,
                    const struct result *result, const struct row *row, struct error *error)
{
    return result_is_tree(result)
               ? run_add(&table->regions, row, error)
               : add_line(table, terminal, result, (struct tree_row){row, 0}, error);
}

static bool add_tree(struct span_table *table, const struct terminal *terminal,
                     const struct result *result, struct error *error)
{
    row_tree tree = {0};
    bool added = row_tree_make(&tree, table->regions.rows.items, table->regions.rows.count) ||
                 fail_no_memory(error);
    ARRAY_FOREACH (line, &tree)
        added = added && add_line(table, terminal, result, *line, error);
    array_free(&tree);
    return added;
}

bool span_table_print(struct span_table *table, const struct terminal *terminal,
                      const struct result *result, struct error *error)
{
    if (table->regions.rows.count && !add_tree(table, terminal, result, error))
        return false;
    if (!table->grid.cells.count && !table->grid.out_of_memory)
        return true;
    if (!elisions_add_all(&table->names, result->names))
        return fail_no_memory(error);
    fputc('\n', terminal->out);
    struct terminal fitted = *terminal;
    if (terminal->width == SIZE_MAX && !result->table->columns_were_chosen)
        fitted.width = UNASKED_WIDTH_MAX;
    if (!grid_print(&table->grid, &fitted, error))
        return false;
    for (size_t i = 0; i < table->legends.count; i++)
        if (!table->layout.fields.items[i].is_optional || i < table->grid.first_dropped)
            table->legend |= table->legends.items[i];
    return true;
}

void span_table_free(struct span_table *table)
{
    ARRAY_FOREACH (cell, &table->grid.cells)
        free(cell->text);
    array_free(&table->grid.cells);
    array_free(&table->headings);
    array_free(&table->legends);
    array_free(&table->layout.fields);
    elisions_free(&table->names);
    run_free(&table->regions);
}
