/* Rows of spans on the page: every field of their layout, since its table scrolls. */
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/span_cells.h"

/* About one line of the first column. Pointing at a name shows all of it. */
enum { NAME_WIDTH = 48 };

static bool shorten_names(struct elisions *names, const struct span_layout *layout,
                          const struct run *kept)
{
    ARRAY_FOREACH (row, &kept->rows)
        ARRAY_FOREACH (field, &layout->fields)
            if (field->kind == FIELD_NAME && !elisions_add(names, span_cell_name(field, row)))
                return false;
    return elisions_settle(names, NAME_WIDTH);
}

static void print_name(FILE *page, const char *tag, const char *name, const struct elisions *names)
{
    const char *shown = elisions_find(names, name);
    if (shown == name)
        markup(page, "<%s>%s", tag, name);
    else
        markup(page, "<%s title=\"%s\">%s", tag, name, shown);
}

/* Returns what it needs of the legend. */
static unsigned int print_row(FILE *page, const struct span_layout *layout,
                              const struct elisions *names, const struct row *row)
{
    unsigned int legend = 0;
    fputs("<tr>", page);
    ARRAY_FOREACH (field, &layout->fields) {
        if (field->kind == FIELD_NAME) {
            print_name(page, field->number ? "td" : "th", span_cell_name(field, row), names);
            continue;
        }
        struct phrase cell = span_cell(layout, field, row);
        markup(page, "<td>%s", cell.text);
        legend |= span_cell_legend(layout, field, row, cell.text);
    }
    fputc('\n', page);
    return legend;
}

static void print_table(FILE *page, const struct result *result, const struct first_rows *spans,
                        const struct span_layout *layout, const struct elisions *names)
{
    bool is_asked_for = spans->kept.rows.items->table == result->table;
    char title[32];
    snprintf(title, sizeof title, "By %s", groupings[result->table->by].name);
    html_open_table(page, html_id(result, is_asked_for ? "groups" : "kernels"),
                    is_asked_for ? title : "Kernels");
    ARRAY_FOREACH (field, &layout->fields)
        markup(page, "<th>%s", field->heading);
    fputs("<tbody>\n", page);
    unsigned int legend = 0;
    ARRAY_FOREACH (row, &spans->kept.rows)
        legend |= print_row(page, layout, names, row);
    html_close_table(page, spans->left_out, is_asked_for ? "-f json" : "--by kernel", legend);
}

bool html_print_spans(FILE *page, const struct result *result, const struct first_rows *spans)
{
    if (spans->kept.rows.count == 0)
        return true;
    struct span_layout layout = {0};
    struct elisions names = {0};
    bool is_ready = span_layout_make(&layout, result, spans->kept.rows.items) &&
                    elisions_add_all(&names, result->names) &&
                    shorten_names(&names, &layout, &spans->kept);
    if (is_ready)
        print_table(page, result, spans, &layout, &names);
    elisions_free(&names);
    array_free(&layout.fields);
    return is_ready;
}
