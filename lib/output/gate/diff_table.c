/* diff for people at a terminal. */
#include "output/gate/formats.h"
#include "output/gate/labels.h"
#include "output/gate/wording.h"
#include "output/grid.h"

static void add_side(struct grid *grid, struct moments moments, const struct column *column)
{
    grid_add(grid, STYLE_PLAIN, "%s", word_mean(moments, column).text);
    grid_add(grid, STYLE_DIM, "%s", word_spread(moments).text);
}

static enum style style_of(const struct change *change)
{
    return change_is_quiet(change) ? STYLE_DIM : STYLE_BOLD;
}

static bool print_metrics(const struct terminal *terminal, const struct comparison *comparison,
                          struct error *error)
{
    static const struct grid_column columns[] = {
        {"Metric", GRID_LEFT, GRID_CUT}, {"Old", GRID_QUANTITY, GRID_KEEP},
        {"", GRID_RIGHT, GRID_DROP},     {"New", GRID_QUANTITY, GRID_KEEP},
        {"", GRID_RIGHT, GRID_DROP},     {"Change", GRID_RIGHT, GRID_KEEP},
        {"", GRID_LEFT, GRID_KEEP},
    };
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    struct elisions names = {0};
    grid.out_of_memory = !shorten_subjects(&names, comparison, terminal->width);
    const char *name = NULL;
    ARRAY_FOREACH (change, &comparison->changes) {
        if (!change_is_shown(comparison, change))
            continue;
        if (change->subject->name != name)
            grid_add_line(&grid, STYLE_ACCENT, elisions_find(&names, name = change->subject->name));
        grid_add(&grid, STYLE_PLAIN, "%s%s", name ? "  " : "", change->column->name);
        add_side(&grid, change->before, change->column);
        add_side(&grid, change->after, change->column);
        grid_add(&grid, style_of(change), "%s", word_change(change->before, change->after).text);
        grid_add(&grid, style_of(change), "%s", word_status(change));
    }
    elisions_free(&names);
    return grid_print(&grid, terminal, error);
}

/* What the percentage, or the word in its place, does not say already. */
static const char *note_of(const struct change *change)
{
    bool is_said = change->kind == CHANGE_SAME || subject_is_one_sided(change->subject);
    return is_said ? "" : word_status(change);
}

static void add_name(struct grid *grid, const struct change *change)
{
    enum style style = style_of(change);
    grid_add(grid, STYLE_PLAIN, "%s", change->subject->name);
    add_side(grid, change->before, change->column);
    add_side(grid, change->after, change->column);
    grid_add(grid, style, "%s", word_shift(change_shift(change), change->column).text);
    if (subject_is_one_sided(change->subject))
        grid_add(grid, STYLE_WARNING, "%s", word_status(change));
    else
        grid_add(grid, style, "%s", word_change(change->before, change->after).text);
    grid_add(grid, style, "%s", note_of(change));
    grid_add(grid, STYLE_DIM, "%s", word_counts(change->subject).text);
}

static bool print_names(const struct terminal *terminal, const struct comparison *comparison,
                        struct error *error)
{
    bool has_notes = false;
    ARRAY_FOREACH (change, &comparison->changes)
        has_notes |= *note_of(change) != '\0';
    const struct grid_column columns[] = {
        {groupings[comparison->before->run.result.table->by].title, GRID_LEFT, GRID_NAME},
        {"Old", GRID_QUANTITY, GRID_KEEP},
        {"", GRID_RIGHT, GRID_DROP},
        {"New", GRID_QUANTITY, GRID_KEEP},
        {"", GRID_RIGHT, GRID_DROP},
        {has_notes ? "" : "Change", GRID_QUANTITY, has_notes ? GRID_DROP : GRID_KEEP},
        {has_notes ? "Change" : "", GRID_RIGHT, GRID_KEEP},
        {"", GRID_LEFT, GRID_KEEP},
        {"Count", GRID_RIGHT, GRID_DROP},
    };
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    ARRAY_FOREACH (change, &comparison->changes)
        add_name(&grid, change);
    return grid_print(&grid, terminal, error);
}

bool diff_write_table(FILE *out, const struct comparison *comparison, struct error *error)
{
    struct terminal terminal = terminal_of(out);
    bool is_by_name = lineup_is_by_name(comparison->lineup);
    print_labelled(&terminal, STYLE_DIM, "Old", word_evidence(comparison->before).text);
    print_labelled(&terminal, STYLE_DIM, "New", word_evidence(comparison->after).text);
    if (is_by_name)
        print_labelled(&terminal, STYLE_DIM, "Metric", comparison->lineup->columns.items->name);
    fputc('\n', out);
    if (!(is_by_name ? print_names : print_metrics)(&terminal, comparison, error))
        return false;
    fputc('\n', out);
    terminal_paragraph(&terminal, STYLE_DIM, 0, word_diff_footnote(comparison).text);
    return true;
}
