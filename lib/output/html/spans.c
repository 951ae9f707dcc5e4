/* Rows of spans on the page: every field of their layout, since its table scrolls. */
#include <inttypes.h>

#include "base/text.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/span_cells.h"
#include "rows/tree.h"

/* About one line of the first column. Pointing at a name shows all of it. */
enum { NAME_WIDTH = 48 };

static const struct side_table {
    const char *id, *title;
} side_tables[GROUPING_COUNT] = {
    [BY_KERNEL] = {"kernels", "Kernels"},
    [BY_COPY] = {"copies", "Copies"},
    [BY_REGION] = {"regions", "Regions"},
    [BY_FRAME] = {"frames", "Frames"},
};

struct listing {
    const struct kept_rows *spans;
    const struct elisions *names;
    struct span_layout layout;
    row_tree lines;
    ARRAY(struct row) copies; /* shallow, since a tree is made of rows that lie side by side */
};

const char *html_side_title(enum grouping by)
{
    return side_tables[by].title;
}

bool html_shorten_names(struct html_gpu *gpu, const struct result *result)
{
    for (const struct kept_rows *kept = gpu->tables; kept < gpu->tables + GROUPING_COUNT; kept++)
        ARRAY_FOREACH (row, &kept->rows)
            for (const struct key *key = (*row)->keys.items;
                 key < (*row)->keys.items + (*row)->keys.count; key++)
                if (key->text && !elisions_add(&gpu->names, key->text))
                    return false;
    return elisions_add_all(&gpu->names, result->names) && elisions_settle(&gpu->names, NAME_WIDTH);
}

static void print_name(FILE *page, const char *tag, const char *name, const struct elisions *names)
{
    const char *shown = elisions_find(names, name);
    if (strcmp(shown, name) == 0)
        markup(page, "<%s>%s", tag, name);
    else
        markup(page, "<%s title=\"%s\">%s", tag, name, shown);
}

/* Returns what it needs of the legend. */
static unsigned int print_row(FILE *page, const struct span_layout *layout,
                              const struct elisions *names, struct tree_row line)
{
    const struct row *row = line.row;
    unsigned int legend = 0;
    if (line.depth)
        fprintf(page, "<tr style=--depth:%zu>", line.depth);
    else
        fputs("<tr>", page);
    ARRAY_FOREACH (field, &layout->fields) {
        if (field->kind == FIELD_NAME) {
            print_name(page, field->number ? "td" : "th", span_cell_name(field, row), names);
            continue;
        }
        struct phrase cell = span_cell(layout, field, row);
        markup(page, field == layout->fields.items ? "<th>%s" : "<td>%s", cell.text);
        legend |= span_cell_legend(layout, field, row, cell.text);
    }
    fputc('\n', page);
    return legend;
}

/* A cell has three digits and a prefix, which is too little to sort by. NaN where its text will do.
 */
static double rank_of(const struct span_field *field, const struct row *row)
{
    switch (field->kind) {
    case FIELD_METRIC:
        return value_as_real(row->values[field->number]);
    case FIELD_RATE:
        return span_cell_rate(row, field->number);
    default:
        return NAN;
    }
}

static void print_row_facts(FILE *page, const struct span_layout *layout, const struct row *row)
{
    fputs("<data data-ranks=\"", page);
    ARRAY_FOREACH (field, &layout->fields) {
        double rank = rank_of(field, row);
        if (isfinite(rank))
            fprintf(page, "%.9g", rank);
        fputc(',', page);
    }
    fputc('"', page);
    if (groupings[row->table->by].is_single)
        fprintf(page, " data-from=%" PRId64 " data-to=%" PRId64, row->start_ns, row->end_ns);
    if (row_name(row))
        markup(page, " data-name=\"%s\"", row_name(row));
    markup(page, " title=\"%s\">", span_doubts(row).text);
    for (size_t i = 0; i < row->table->column_count; i++)
        markup(page, "%s\t", span_metric_cell(row, i).text);
    fputs("</data>\n", page);
}

/* For script/tables.js: the columns, and then what each row has beyond its cells. */
static void print_facts(FILE *page, const struct listing *listing)
{
    const struct table *table = listing->lines.items->row->table;
    markup(page, "<div hidden class=rows data-by=%s><data>", groupings[table->by].name);
    for (const struct column *column = table->columns;
         column < table->columns + table->column_count; column++)
        markup(page, "%s\t%s\n", column->name, column->description);
    fputs("</data>\n", page);
    ARRAY_FOREACH (line, &listing->lines)
        print_row_facts(page, &listing->layout, line->row);
    fputs("</div>\n", page);
}

static void print_table(FILE *page, const struct result *result, const struct listing *listing)
{
    const struct kept_rows *spans = listing->spans;
    const struct table *table = (*spans->rows.items)->table;
    bool is_asked_for = table == result->table;
    char title[48] = "", option[32] = "-f json";
    if (is_asked_for) {
        snprintf(title, sizeof title, "By %s", groupings[table->by].name);
    } else {
        TEXT_SET(title, side_tables[table->by].title);
        snprintf(option, sizeof option, "--by %s -f csv", groupings[table->by].name);
    }
    text_append(title, sizeof title, "%s", spans->are_longest ? ", the longest first" : "");
    html_open_table(page, html_id(result, is_asked_for ? "groups" : side_tables[table->by].id),
                    title);
    ARRAY_FOREACH (field, &listing->layout.fields)
        markup(page, "<th>%s", field->heading);
    fputs("<tbody>\n", page);
    unsigned int legend = 0;
    ARRAY_FOREACH (line, &listing->lines)
        legend |= print_row(page, &listing->layout, listing->names, *line);
    html_close_table(page, spans->left_out, option, legend);
}

static bool has_value(const struct kept_rows *spans, const struct span_field *field)
{
    ARRAY_FOREACH (row, &spans->rows)
        if (value_known((*row)->values[field->number]))
            return true;
    return false;
}

/* Tables beside the user's have the counters of one another's spans as columns. */
static void drop_empty_fields(struct span_layout *layout, const struct kept_rows *spans)
{
    size_t kept = 0;
    ARRAY_FOREACH (field, &layout->fields) {
        bool is_figure = field->kind == FIELD_METRIC || field->kind == FIELD_RATE;
        if (!is_figure || !field->is_optional || has_value(spans, field))
            layout->fields.items[kept++] = *field;
    }
    layout->fields.count = kept;
}

static bool line_up(struct listing *listing, bool is_tree)
{
    ARRAY_FOREACH (row, &listing->spans->rows)
        if (!(is_tree ? array_extend(&listing->copies, *row, 1)
                      : array_extend(&listing->lines, (&(struct tree_row){*row, 0}), 1)))
            return false;
    return !is_tree || row_tree_make(&listing->lines, listing->copies.items, listing->copies.count);
}

bool html_print_spans(FILE *page, const struct result *result, const struct kept_rows *spans,
                      const struct elisions *names)
{
    if (spans->rows.count == 0)
        return true;
    const struct row *first = *spans->rows.items;
    bool is_asked_for = first->table == result->table;
    struct listing listing = {spans, .names = names};
    bool is_ready =
        span_layout_make(&listing.layout, result, first) &&
        line_up(&listing, is_asked_for ? result_is_tree(result) : first->table->by == BY_REGION);
    if (is_ready && !is_asked_for)
        drop_empty_fields(&listing.layout, spans);
    if (is_ready) {
        print_table(page, result, &listing);
        print_facts(page, &listing);
    }
    array_free(&listing.layout.fields);
    array_free(&listing.lines);
    array_free(&listing.copies);
    return is_ready;
}
