/* The runs of a repeated measurement, one a line. */
#include "base/unit.h"
#include "output/table/table.h"
#include "rows/traits.h"

/* Runs differ most tellingly in what they add up, so those metrics come first. */
static size_t choose_columns(const struct result *result, size_t chosen[BAND_SIZE_MAX])
{
    size_t count = 0, headlines[BAND_SIZE_MAX];
    if (result->total->table->columns_were_chosen) {
        for (; count < MIN(result->total->table->column_count, BAND_SIZE_MAX); count++)
            chosen[count] = count;
        return count;
    }
    size_t headline_count = table_band(result->total->table, BAND_HEADLINE, headlines);
    for (int wants_totals = 1; wants_totals >= 0; wants_totals--)
        for (size_t i = 0; i < headline_count; i++) {
            enum unit_kind kind = unit_find(result->total->table->columns[headlines[i]].unit)->kind;
            if ((kind == UNIT_DURATION || kind == UNIT_ENERGY) == wants_totals &&
                value_known(result->total->values[headlines[i]]))
                chosen[count++] = headlines[i];
        }
    return count;
}

bool table_print_runs(const struct terminal *terminal, const struct result *result,
                      struct error *error)
{
    size_t chosen[BAND_SIZE_MAX], count = choose_columns(result, chosen);
    struct grid_column columns[2 + BAND_SIZE_MAX] = {{"Runs", GRID_LEFT, GRID_KEEP},
                                                     {"measured", GRID_QUANTITY, GRID_KEEP}};
    struct grid grid = {.columns = columns, .column_count = 2};
    for (size_t i = 0; i < count; i++)
        columns[grid.column_count++] = (struct grid_column){
            result->total->table->columns[chosen[i]].name, GRID_QUANTITY, GRID_DROP};
    for (size_t number = 0; number < result->run_count; number++) {
        const struct result *run = &result->runs[number].result;
        grid_add(&grid, STYLE_PLAIN, "  %zu", number + 1);
        grid_add(&grid, STYLE_PLAIN, "%s", quantity_duration(run->total->measured_ns).text);
        for (size_t i = 0; i < count; i++) {
            const struct column *column = &result->total->table->columns[chosen[i]];
            grid_add(
                &grid, STYLE_PLAIN, "%s",
                quantity_text(row_value(run->total, column->name), unit_find(column->unit)).text);
        }
    }
    fputc('\n', terminal->out);
    return grid_print(&grid, terminal, error);
}
