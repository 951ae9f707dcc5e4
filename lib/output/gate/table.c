/* check and diff for people at a terminal. */
#include "output/gate/formats.h"
#include "output/gate/wording.h"
#include "output/grid.h"

enum { LABEL_WIDTH = 10 };

static const enum style outcome_styles[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = STYLE_DIM,
    [OUTCOME_PASS] = STYLE_GOOD,
    [OUTCOME_UNJUDGED] = STYLE_WARNING,
    [OUTCOME_FAIL] = STYLE_BAD,
};

static void print_labelled(const struct terminal *terminal, enum style style, const char *label,
                           const char *text)
{
    terminal_print(terminal, style, "%-*s", LABEL_WIDTH, label);
    fprintf(terminal->out, "%s\n", text);
}

static void print_side(const struct terminal *terminal, const char *label,
                       const evidence_list *side)
{
    ARRAY_FOREACH (evidence, side)
        if (is_first_of_file(side, evidence))
            print_labelled(terminal, STYLE_DIM, label, word_evidence(evidence).text);
}

bool check_write_table(FILE *out, const struct gate *gate, struct error *error)
{
    (void)error;
    struct terminal terminal = terminal_of(out);
    print_side(&terminal, "Run", &gate->runs);
    print_side(&terminal, "Baseline", &gate->baselines);
    fputc('\n', out);
    ARRAY_FOREACH (judgement, &gate->judgements) {
        print_labelled(&terminal, outcome_styles[judgement->outcome],
                       outcome_labels[judgement->outcome], rule_text(&judgement->rule).text);
        terminal_paragraph(&terminal, STYLE_DIM, LABEL_WIDTH, word_figures(judgement).text);
        for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++)
            terminal_paragraph(&terminal, STYLE_WARNING, LABEL_WIDTH,
                               word_doubt(gate, judgement, kind).text);
    }
    fputc('\n', out);
    terminal_paragraph(&terminal, outcome_styles[gate->outcome], 0, word_summary(gate).text);
    return true;
}

static void add_side(struct grid *grid, struct moments moments, const struct column *column)
{
    grid_add(grid, STYLE_PLAIN, "%s", word_mean(moments, column).text);
    grid_add(grid, STYLE_DIM, "%s", word_spread(moments).text);
}

bool diff_write_table(FILE *out, const struct comparison *comparison, struct error *error)
{
    static const struct grid_column columns[] = {
        {"Metric", GRID_LEFT, GRID_CUT}, {"Old", GRID_QUANTITY, GRID_KEEP},
        {"", GRID_RIGHT, GRID_DROP},     {"New", GRID_QUANTITY, GRID_KEEP},
        {"", GRID_RIGHT, GRID_DROP},     {"Change", GRID_RIGHT, GRID_KEEP},
        {"", GRID_LEFT, GRID_KEEP},
    };
    struct terminal terminal = terminal_of(out);
    print_labelled(&terminal, STYLE_DIM, "Old", word_evidence(comparison->before).text);
    print_labelled(&terminal, STYLE_DIM, "New", word_evidence(comparison->after).text);
    fputc('\n', out);
    struct grid grid = {.columns = columns, .column_count = LENGTH(columns)};
    const char *name = NULL;
    ARRAY_FOREACH (change, &comparison->changes) {
        if (!change_is_shown(comparison, change))
            continue;
        if (change->name != name)
            grid_add_line(&grid, STYLE_ACCENT, name = change->name);
        bool is_quiet = change->kind == CHANGE_SAME || change->kind == CHANGE_WITHIN_NOISE;
        enum style style = is_quiet ? STYLE_DIM : STYLE_BOLD;
        grid_add(&grid, STYLE_PLAIN, "%s%s", name ? "  " : "", change->column->name);
        add_side(&grid, change->before, change->column);
        add_side(&grid, change->after, change->column);
        grid_add(&grid, style, "%s", word_change(change->before, change->after).text);
        grid_add(&grid, style, "%s", change_labels[change->kind]);
    }
    if (!grid_print(&grid, &terminal, error))
        return false;
    fputc('\n', out);
    terminal_paragraph(&terminal, STYLE_DIM, 0, word_diff_footnote(comparison).text);
    return true;
}
