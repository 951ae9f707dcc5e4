/* A trend for people at a terminal. */
#include "base/date.h"
#include "output/gate/formats.h"
#include "output/gate/labels.h"
#include "output/gate/trend_wording.h"
#include "output/grid.h"

enum { SPARK_COLUMNS_LEAST = 8, SPARK_COLUMNS_MOST = 60, RUN_NAME_COLUMNS = 12 };

static void add_run(struct grid *grid, const struct evidence *evidence, size_t number)
{
    const struct result *result = &evidence->run.result;
    grid_add(grid, STYLE_PLAIN, "%zu", number);
    grid_add(grid, STYLE_PLAIN, "%s", *result->provenance.label ? result->provenance.label : "-");
    grid_add(grid, STYLE_DIM, "%s",
             result->wall_zero_ns > 0 ? date_brief(result->wall_zero_ns).text : "-");
    grid_add(grid, STYLE_DIM, "%zu", evidence->repeats);
    grid_add(grid, STYLE_DIM, "%s", evidence->file_name);
}

static bool print_runs(const struct terminal *terminal, const struct trend *trend,
                       struct error *error)
{
    static const struct grid_column columns[] = {
        {"Run", GRID_RIGHT, GRID_KEEP},
        {"Label", GRID_LEFT, GRID_CUT},
        {"Measured (UTC)", GRID_LEFT, GRID_DROP},
        {"Repeats", GRID_RIGHT, GRID_DROP},
        {"File", GRID_LEFT, GRID_CUT},
    };
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    for (size_t run = 0; run < trend->lineup->runs.count; run++)
        if (run_is_listed(trend, run))
            add_run(&grid, trend->lineup->runs.items[run], run + 1);
    return grid_print(&grid, terminal, error);
}

static void print_notes(const struct terminal *terminal, const struct trend *trend)
{
    ARRAY_FOREACH (each, &trend->circumstances) {
        struct sentence note = word_circumstances(each);
        if (!*note.text)
            continue;
        terminal_print(terminal, STYLE_WARNING, "! %-*td", LABEL_WIDTH - 2,
                       each - trend->circumstances.items + 1);
        terminal_hang(terminal, STYLE_WARNING, LABEL_WIDTH, note.text);
    }
}

static void add_step(struct grid *grid, const struct trend *trend, const struct shift *shift)
{
    grid_add(grid, shift->is_doubtful ? STYLE_WARNING : STYLE_BOLD, "%s",
             word_step(trend, shift, RUN_NAME_COLUMNS).text);
}

/* All but the first cell. Each further step has a line of its own. */
static void add_history(struct grid *grid, const struct terminal *terminal,
                        const struct trend *trend, const struct metric_history *history)
{
    const struct moments *figures = history->figures.items;
    size_t marks = MIN(MAX(terminal->width / 6, SPARK_COLUMNS_LEAST), SPARK_COLUMNS_MOST);
    grid_add(grid, STYLE_PLAIN, "%s", word_mean(*figures, history->column).text);
    grid_add(grid, history->shifts.count ? STYLE_ACCENT : STYLE_DIM, "%s",
             word_sparkline(history, marks, terminal->unicode).text);
    grid_add(grid, STYLE_PLAIN, "%s",
             word_mean(figures[history->figures.count - 1], history->column).text);
    if (!history->shifts.count)
        grid_add(grid, STYLE_PLAIN, "%s", "");
    ARRAY_FOREACH (shift, &history->shifts) {
        for (size_t i = 1; shift != history->shifts.items && i < grid->column_count; i++)
            grid_add(grid, STYLE_PLAIN, "%s", "");
        add_step(grid, trend, shift);
    }
}

static bool print_histories(const struct terminal *terminal, const struct trend *trend,
                            struct error *error)
{
    const struct lineup *lineup = trend->lineup;
    bool is_by_name = lineup_is_by_name(lineup);
    const struct grid_column columns[] = {
        {is_by_name ? groupings[lineup_grouping(lineup)].title : "Metric", GRID_LEFT,
         is_by_name ? GRID_NAME : GRID_CUT},
        {"First", GRID_QUANTITY, GRID_DROP},
        {"Trend", GRID_LEFT, GRID_KEEP},
        {"Last", GRID_QUANTITY, GRID_KEEP},
        {"Stepped", GRID_LEFT, GRID_KEEP},
    };
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    struct elisions names = {0};
    grid.out_of_memory = !is_by_name && !shorten_histories(&names, trend, terminal->width);
    const char *name = NULL;
    ARRAY_FOREACH (history, &trend->histories) {
        if (!history_is_shown(trend, history))
            continue;
        if (!is_by_name && history->name != name)
            grid_add_line(&grid, STYLE_ACCENT, elisions_find(&names, name = history->name));
        grid_add(&grid, STYLE_PLAIN, "%s%s", name ? "  " : "",
                 is_by_name ? history->name : history->column->name);
        add_history(&grid, terminal, trend, history);
    }
    elisions_free(&names);
    return grid_print(&grid, terminal, error);
}

bool trend_write_table(FILE *out, const struct trend *trend, struct error *error)
{
    struct terminal terminal = terminal_of(out);
    terminal_print(&terminal, STYLE_DIM, "%-*s", LABEL_WIDTH, "Latest");
    terminal_hang(&terminal, STYLE_PLAIN, LABEL_WIDTH, word_latest_machine(trend->lineup).text);
    fputc('\n', out);
    if (!print_runs(&terminal, trend, error))
        return false;
    print_notes(&terminal, trend);
    fputc('\n', out);
    if (!print_histories(&terminal, trend, error))
        return false;
    fputc('\n', out);
    terminal_paragraph(&terminal, STYLE_PLAIN, 0, word_trend_summary(trend).text);
    terminal_paragraph(&terminal, STYLE_DIM, 0, word_trend_footnote(trend).text);
    return true;
}
