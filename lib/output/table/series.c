/* Rows one a line. They are printed as they come, so the widths are settled beforehand. */
#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"
#include "output/phrases.h"
#include "output/table/table.h"

enum { TIME_WIDTH = 10, CONTEXT_WIDTH = 10, VALUE_WIDTH = 8, GAP = 2, LOSS_MARK_WIDTH = 6 };

static int width_of(const struct column *column)
{
    return (int)MAX(strlen(column->name), VALUE_WIDTH) + GAP;
}

/* A headline may be a common name for one of the set's own metrics, which must not come twice. */
static bool is_taken(const struct series *series, const struct result *result, size_t column)
{
    ARRAY_FOREACH (index, &series->columns) {
        const char *alias_of =
            result->columns_were_chosen ? NULL : result->columns[*index].alias_of;
        if (*index == column || (alias_of && strcmp(alias_of, result->columns[column].name) == 0))
            return true;
    }
    return false;
}

static bool offer_column(struct series *series, const struct result *result, size_t column,
                         size_t *room)
{
    size_t width = (size_t)width_of(&result->columns[column]);
    if (is_taken(series, result, column) || width > *room)
        return true;
    *room -= width;
    return array_extend(&series->columns, &column, 1);
}

static bool choose_columns(struct series *series, const struct terminal *terminal,
                           const struct result *result, const struct row *row)
{
    size_t fixed = TIME_WIDTH + LOSS_MARK_WIDTH + (row->has_context ? CONTEXT_WIDTH + GAP : 0);
    size_t room = terminal->width - MIN(terminal->width, fixed), headlines[HEADLINES_MAX];
    size_t headline_count = result->columns_were_chosen ? 0 : headline_columns(result, headlines);
    for (size_t i = 0; i < headline_count; i++)
        if (!offer_column(series, result, headlines[i], &room))
            return false;
    for (size_t i = 0; i < result->column_count; i++) {
        if (table_shows(result, i) && !offer_column(series, result, i, &room))
            return false;
        series->left_out += table_shows(result, i) && !is_taken(series, result, i);
    }
    return true;
}

static void print_heading(const struct series *series, const struct terminal *terminal,
                          const struct result *result, const struct row *row)
{
    fputc('\n', terminal->out);
    terminal_print(terminal, STYLE_BOLD, "%*s", TIME_WIDTH, "Start (s)");
    if (row->has_context)
        terminal_print(terminal, STYLE_BOLD, "%*s", CONTEXT_WIDTH + GAP, "Context");
    ARRAY_FOREACH (index, &series->columns)
        terminal_print(terminal, STYLE_BOLD, "%*s", width_of(&result->columns[*index]),
                       result->columns[*index].name);
    fputc('\n', terminal->out);
}

bool series_print_row(struct series *series, const struct terminal *terminal,
                      const struct result *result, const struct row *row, struct error *error)
{
    if (!series->has_heading) {
        if (!choose_columns(series, terminal, result, row))
            return fail_no_memory(error);
        print_heading(series, terminal, result, row);
        series->has_heading = true;
    }
    bool in_whole_ms = result->interval_ns && result->interval_ns % NS_PER_MS == 0;
    fprintf(terminal->out, "%*.*f", TIME_WIDTH, in_whole_ms ? 3 : 6,
            (double)row->start_ns / (double)NS_PER_S);
    if (row->has_context)
        fprintf(terminal->out, "%*s", CONTEXT_WIDTH + GAP, context_name(row->context).text);
    ARRAY_FOREACH (index, &series->columns) {
        const struct column *column = &result->columns[*index];
        fprintf(terminal->out, "  %*s", width_of(column) - GAP,
                quantity_text(row->values[*index], unit_find(column->unit)).text);
    }
    if (row->losses.buffers || row->losses.reports)
        terminal_print(terminal, STYLE_BAD, "  lost");
    fputc('\n', terminal->out);
    return true;
}
