/* One row as a list: a metric a line, under the headings of the set's groups. */
#include "base/text.h"
#include "base/unit.h"
#include "output/phrases.h"
#include "output/table/table.h"
#include "rows/span_metrics.h"

enum { BAR_CELLS = 16, EIGHTHS = 8 };

struct percent_bar table_bar(const struct terminal *terminal, struct value percent)
{
    static const char *const eighths[] = {"·", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    struct percent_bar bar = {""};
    if (!value_known(percent))
        return bar;
    int left = (int)lrint(fmin(fmax(value_as_real(percent), 0), 100) / 100 * BAR_CELLS * EIGHTHS);
    for (int cell = 0; cell < BAR_CELLS; cell++, left -= EIGHTHS) {
        int filled = MIN(MAX(left, 0), EIGHTHS);
        const char *plain = filled >= EIGHTHS / 2 ? "#" : ".";
        text_append(bar.text, sizeof bar.text, "%s",
                    terminal->unicode && terminal->colour ? eighths[filled] : plain);
    }
    return bar;
}

/* "EU Array" of "EU Array/Vertex Shader": finer groups would hold one metric each. */
static size_t heading_length(const struct column *column)
{
    return strcspn(column->group, "/");
}

static bool share_heading(const struct column *left, const struct column *right)
{
    return heading_length(left) == heading_length(right) &&
           strncmp(left->group, right->group, heading_length(left)) == 0;
}

static void add_metric(struct grid *grid, const struct terminal *terminal,
                       const struct result *result, const struct row *row, size_t index)
{
    const struct column *column = &row->table->columns[index];
    struct quantity rate = phrase_rate(result, row, index);
    const struct unit *unit = unit_find(column->unit);
    struct value value = row->values[index];
    bool is_nothing = !value_known(value) || value_as_real(value) == 0;
    grid_add(grid, is_nothing ? STYLE_DIM : STYLE_PLAIN, "  %s", column->name);
    grid_add(grid, is_nothing ? STYLE_DIM : STYLE_BOLD, "%s", quantity_text(value, unit).text);
    grid_add(grid, STYLE_PLAIN, "%s", phrase_row_spread(row, index).text);
    if (unit->kind == UNIT_PERCENT)
        grid_add(grid, STYLE_ACCENT, "%s", table_bar(terminal, value).text);
    else
        grid_add(grid, STYLE_PLAIN, "%*s", *rate.text ? BAR_CELLS * 3 / 4 : 0, rate.text);
    grid_add(grid, STYLE_DIM, "%s", column->title);
}

static bool is_under(const struct row *row, size_t index, const struct column *leader)
{
    return table_lists(row, index) && share_heading(leader, &row->table->columns[index]);
}

static bool starts_group(const struct row *row, size_t place)
{
    const struct table *table = row->table;
    size_t index = column_in_place(table, place);
    for (size_t earlier = 0; earlier < place; earlier++)
        if (is_under(row, column_in_place(table, earlier), &table->columns[index]))
            return false;
    return table_lists(row, index);
}

static void add_throttle_reasons(struct grid *grid, const struct terminal *terminal,
                                 const struct reading *usage)
{
    if (!usage || !*usage->throttle_reasons)
        return;
    struct phrase words = {""};
    PHRASE_ADD(words, "Throttled by: %s", usage->throttle_reasons);
    for (const char *rest = words.text; *rest; rest += strspn(rest, " ")) {
        int length = (int)text_wrap(rest, MAX(terminal->width, 3) - 2);
        struct phrase line = {""};
        PHRASE_ADD(line, "  %.*s", length, rest);
        grid_add_line(grid, STYLE_WARNING, line.text);
        rest += length;
    }
}

static void add_group(struct grid *grid, const struct terminal *terminal,
                      const struct result *result, const struct row *row, size_t first)
{
    const struct table *table = row->table;
    const struct column *leader = &table->columns[column_in_place(table, first)];
    char heading[96];
    text_clean(heading, sizeof heading, leader->group, heading_length(leader));
    grid_add_line(grid, STYLE_PLAIN, "");
    grid_add_line(grid, STYLE_BOLD, *heading ? heading : "Other");
    for (size_t place = first; place < table->column_count; place++) {
        size_t index = column_in_place(table, place);
        if (is_under(row, index, leader))
            add_metric(grid, terminal, result, row, index);
    }
    if (strcmp(heading, MONITOR_GROUP) == 0 && !table->columns_were_chosen)
        add_throttle_reasons(grid, terminal, row->usage);
}

bool table_print_metrics(const struct terminal *terminal, const struct result *result,
                         const struct row *row, struct error *error)
{
    const struct table *table = row->table;
    static const struct grid_column columns[] = {
        {NULL, GRID_LEFT, GRID_CUT},   {NULL, GRID_QUANTITY, GRID_KEEP},
        {NULL, GRID_RIGHT, GRID_KEEP}, {NULL, GRID_LEFT, GRID_DROP},
        {NULL, GRID_LEFT, GRID_EXTRA},
    };
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    /* The sets' coverage qualifies all else, so it comes first. */
    for (int wants_coverage = 1; wants_coverage >= 0; wants_coverage--)
        for (size_t first = 0; first < table->column_count; first++)
            if (column_is_coverage(&table->columns[column_in_place(table, first)]) ==
                    wants_coverage &&
                starts_group(row, first))
                add_group(&grid, terminal, result, row, first);
    return grid_print(&grid, terminal, error);
}
