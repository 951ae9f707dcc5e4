/* Rows one a line. They are printed as they come, so the widths are settled beforehand. */
#include <ctype.h>

#include "base/clock.h"
#include "base/unit.h"
#include "output/phrases.h"
#include "output/table/table.h"

enum { TIME_WIDTH = 10, KEY_WIDTH = 10, VALUE_WIDTH = 8, GAP = 2, LOSS_MARK_WIDTH = 6 };

static int width_of(const struct column *column)
{
    return (int)MAX(strlen(column->name), VALUE_WIDTH) + GAP;
}

/* A headline may be a common name for one of the set's own metrics, which must not come twice. */
static bool is_taken(const struct series_printer *series, const struct table *table, size_t column)
{
    ARRAY_FOREACH (index, &series->columns) {
        const char *alias_of = table->columns_were_chosen ? NULL : table->columns[*index].alias_of;
        if (*index == column || (alias_of && strcmp(alias_of, table->columns[column].name) == 0))
            return true;
    }
    return false;
}

static bool offer_column(struct series_printer *series, const struct table *table, size_t column,
                         size_t *room)
{
    size_t width = (size_t)width_of(&table->columns[column]);
    if (is_taken(series, table, column) || width > *room)
        return true;
    *room -= width;
    return array_extend(&series->columns, &column, 1);
}

static bool all_gpus_have(const struct output *output, const struct column *column)
{
    ARRAY_FOREACH (gpu, &output->gpus)
        if (table_find(gpu->table, column->name) < 0)
            return false;
    return true;
}

/* Those in which the GPUs can be compared come first, lest one of them show only dashes. */
static bool offer_headlines(struct series_printer *series, const struct output *output,
                            size_t *room)
{
    const struct table *table = &output->joint.table;
    size_t headlines[BAND_SIZE_MAX], count = table_band(table, BAND_FRAMES, headlines);
    bool offered = true;
    for (size_t i = 0; i < count; i++)
        offered = offered && offer_column(series, table, headlines[i], room);
    count = table_band(table, BAND_HEADLINE, headlines);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || all_gpus_have(output, &table->columns[headlines[i]]))
            offered = offered && offer_column(series, table, headlines[i], room);
    for (size_t i = 0; i < count; i++)
        offered = offered && offer_column(series, table, headlines[i], room);
    for (size_t i = 0; i < table->column_count; i++)
        if (column_is_coverage(&table->columns[i]))
            offered = offered && offer_column(series, table, i, room);
    return offered;
}

static bool choose_columns(struct series_printer *series, const struct terminal *terminal,
                           const struct output *output, const struct result *result,
                           const struct row *row)
{
    const struct table *table = &output->joint.table;
    for (size_t i = 0; i < result->gpu_count; i++) {
        int width = (int)strlen(phrase_short_address(&output->gpus.items[i].gpu)) + GAP;
        series->gpu_width = MAX(series->gpu_width, width);
    }
    size_t fixed = TIME_WIDTH + (size_t)series->gpu_width + LOSS_MARK_WIDTH +
                   row->keys.count * (KEY_WIDTH + GAP);
    size_t room = terminal->width - MIN(terminal->width, fixed);
    const char *sorted_by = result->choice.sort;
    if ((sorted_by && !offer_column(series, table, (size_t)table_find(table, sorted_by), &room)) ||
        (!table->columns_were_chosen && !offer_headlines(series, output, &room)))
        return false;
    for (size_t i = 0; i < table->column_count; i++) {
        if (table_shows(table, i) && !offer_column(series, table, i, &room))
            return false;
        series->left_out += table_shows(table, i) && !is_taken(series, table, i);
    }
    return true;
}

static void print_heading(const struct series_printer *series, const struct terminal *terminal,
                          const struct table *table, const struct row *row)
{
    fputc('\n', terminal->out);
    terminal_print(terminal, STYLE_BOLD, "%*s", TIME_WIDTH, "Start (s)");
    if (series->gpu_width)
        terminal_print(terminal, STYLE_BOLD, "%*s", series->gpu_width, "GPU");
    ARRAY_FOREACH (key, &row->keys) {
        char heading[KEY_WIDTH + 1];
        snprintf(heading, sizeof heading, "%c%s", toupper((unsigned char)*key->name),
                 key->name + 1);
        terminal_print(terminal, STYLE_BOLD, "%*s", KEY_WIDTH + GAP, heading);
    }
    ARRAY_FOREACH (index, &series->columns)
        terminal_print(terminal, STYLE_BOLD, "%*s", width_of(&table->columns[*index]),
                       table->columns[*index].name);
    fputc('\n', terminal->out);
}

bool series_print_row(struct series_printer *series, const struct terminal *terminal,
                      struct output *output, const struct result *result, const struct row *row,
                      struct error *error)
{
    const struct table *table = &output->joint.table;
    const struct value *values = output_joint_values(output, result, row->values);
    if (!series->has_heading) {
        if (!choose_columns(series, terminal, output, result, row))
            return fail_no_memory(error);
        print_heading(series, terminal, table, row);
        series->has_heading = true;
    }
    bool in_whole_ms = table->interval_ns && table->interval_ns % NS_PER_MS == 0;
    fprintf(terminal->out, "%*.*f", TIME_WIDTH, in_whole_ms ? 3 : 6,
            (double)row->start_ns / (double)NS_PER_S);
    if (series->gpu_width)
        fprintf(terminal->out, "%*s", series->gpu_width, phrase_short_address(&result->gpu));
    ARRAY_FOREACH (key, &row->keys)
        fprintf(terminal->out, "%*s", KEY_WIDTH + GAP, key_value(key));
    ARRAY_FOREACH (index, &series->columns) {
        const struct column *column = &table->columns[*index];
        fprintf(terminal->out, "  %*s", width_of(column) - GAP,
                quantity_text(values[*index], unit_find(column->unit)).text);
    }
    if (row->losses.buffers || row->losses.reports)
        terminal_print(terminal, STYLE_BAD, "  lost");
    fputc('\n', terminal->out);
    return true;
}
