/* check for people at a terminal. */
#include "output/gate/formats.h"
#include "output/gate/labels.h"
#include "output/gate/remarks.h"
#include "output/gate/wording.h"

enum { STEP_WIDTH = 2, NARROWEST = 40 };

static const enum style outcome_styles[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = STYLE_DIM,
    [OUTCOME_PASS] = STYLE_GOOD,
    [OUTCOME_UNJUDGED] = STYLE_WARNING,
    [OUTCOME_FAIL] = STYLE_BAD,
};

static void print_side(const struct terminal *terminal, const char *label,
                       const evidence_list *side)
{
    ARRAY_FOREACH (evidence, side)
        if (is_first_of_file(side, evidence))
            print_labelled(terminal, STYLE_DIM, label, word_evidence(evidence).text);
}

static void print_remark(const struct terminal *terminal, const struct remark *remark)
{
    const enum style styles[] = {[REMARK_FIGURES] = STYLE_DIM,
                                 [REMARK_DOUBT] = STYLE_WARNING,
                                 [REMARK_GROUP] = outcome_styles[remark->outcome],
                                 [REMARK_NAME] = STYLE_PLAIN};
    size_t indent = LABEL_WIDTH + STEP_WIDTH * remark->depth;
    /* A name is not wrapped, so that it can be copied. */
    if (remark->kind == REMARK_NAME)
        fprintf(terminal->out, "%*s%s\n", (int)indent, "", remark->text);
    else
        terminal_paragraph(terminal, styles[remark->kind], indent, remark->text);
}

static bool print_ruling(const struct terminal *terminal, const struct gate *gate,
                         const struct ruling *ruling, struct error *error)
{
    print_labelled(terminal, outcome_styles[ruling->outcome], outcome_labels[ruling->outcome],
                   rule_text(ruling->rule).text);
    struct remarks remarks = {0};
    size_t name_columns = MAX(terminal->width, NARROWEST) - LABEL_WIDTH - STEP_WIDTH;
    bool made = remarks_make(&remarks, gate, ruling, name_columns, error);
    ARRAY_FOREACH (remark, &remarks.lines)
        print_remark(terminal, remark);
    remarks_free(&remarks);
    return made;
}

bool check_write_table(FILE *out, const struct gate *gate, struct error *error)
{
    struct terminal terminal = terminal_of(out);
    print_side(&terminal, "Run", &gate->runs);
    print_side(&terminal, "Baseline", &gate->baselines);
    fputc('\n', out);
    ARRAY_FOREACH (ruling, &gate->rulings)
        if (!print_ruling(&terminal, gate, ruling, error))
            return false;
    fputc('\n', out);
    terminal_paragraph(&terminal, outcome_styles[gate->outcome], 0, word_summary(gate).text);
    return true;
}
