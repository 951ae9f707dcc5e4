/* check, diff and a trend as GitHub's and GitLab's Markdown, for a job summary or a comment. */
#include "base/date.h"
#include "output/gate/formats.h"
#include "output/gate/remarks.h"
#include "output/gate/trend_wording.h"

enum { SPARK_COLUMNS = 30, RUN_NAME_COLUMNS = 40 };

/* Writes `before` as it is, then `text` so that none of it is markup, a link or a mention. */
static void put(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    for (const char *letter = text; *letter; letter++) {
        bool starts_link = (*letter == ':' && letter[1] != ' ') ||
                           (letter - text >= 3 && strncasecmp(letter - 3, "www.", 4) == 0);
        if (strchr("<>&", *letter))
            fputs(*letter == '<' ? "&lt;" : (*letter == '>' ? "&gt;" : "&amp;"), out);
        else
            fprintf(out, "%s%c", starts_link || strchr("\\`*_[]|~#$@!{", *letter) ? "\\" : "",
                    *letter);
    }
}

static void put_side(FILE *out, const char *label, const evidence_list *side)
{
    ARRAY_FOREACH (evidence, side)
        if (is_first_of_file(side, evidence))
            put(out, label, word_evidence(evidence).text);
}

static bool put_ruling(FILE *out, const struct gate *gate, const struct ruling *ruling,
                       struct error *error)
{
    static const char *const joints[] = {"<br>", "<br>• ", ": "}; /* by depth */
    fprintf(out, ruling->outcome > OUTCOME_PASS ? "| **%s**" : "| %s",
            outcome_labels[ruling->outcome]);
    put(out, " | ", rule_text(ruling->rule).text);
    fputs(" | ", out);
    struct remarks remarks = {0};
    bool made = remarks_make(&remarks, gate, ruling, SIZE_MAX, error);
    ARRAY_FOREACH (remark, &remarks.lines)
        put(out, remark == remarks.lines.items ? "" : joints[remark->depth], remark->text);
    remarks_free(&remarks);
    fputs(" |\n", out);
    return made;
}

bool check_write_markdown(FILE *out, const struct gate *gate, struct error *error)
{
    put(out, "### gpuprof check\n\n", word_summary(gate).text);
    fputs("\n\n| Result | Rule | Details |\n|---|---|---|\n", out);
    ARRAY_FOREACH (ruling, &gate->rulings)
        if (!put_ruling(out, gate, ruling, error))
            return false;
    put_side(out, "\n- Run ", &gate->runs);
    put_side(out, "\n- Baseline ", &gate->baselines);
    fputs("\n\n", out);
    return true;
}

static void put_figure(FILE *out, struct moments moments, const struct column *column)
{
    struct quantity spread = word_spread(moments);
    put(out, " | ", word_mean(moments, column).text);
    put(out, *spread.text ? " " : "", spread.text);
}

static void put_warnings(FILE *out, const struct warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        put(out, "\n- **Warning:** ", warnings->items[i].message);
}

bool diff_write_markdown(FILE *out, const struct comparison *comparison, struct error *error)
{
    bool is_named = lineup_is_named(comparison->lineup);
    struct elisions names = {0};
    bool shortened = shorten_subjects(&names, comparison, SIZE_MAX);
    put(out, "### gpuprof diff\n\n- Old ", word_evidence(comparison->before).text);
    put(out, "\n- New ", word_evidence(comparison->after).text);
    put_warnings(out, &comparison->lineup->warnings);
    fprintf(out, "\n\n%s| Metric | Old | New | Change | Note |\n%s|---|--:|--:|--:|---|\n",
            is_named ? "| Name " : "", is_named ? "|---" : "");
    ARRAY_FOREACH (change, &comparison->changes) {
        if (!change_is_shown(comparison, change))
            continue;
        if (is_named)
            put(out, "| ", elisions_find(&names, change->subject->name));
        put(out, is_named ? " | " : "| ", change->column->name);
        put_figure(out, change->before, change->column);
        put_figure(out, change->after, change->column);
        fprintf(out, " | %s | %s |\n", word_change(change->before, change->after).text,
                word_status(change));
    }
    put(out, "\n", word_diff_footnote(comparison).text);
    fputs("\n\n", out);
    elisions_free(&names);
    return shortened || fail_no_memory(error);
}

static void put_history(FILE *out, const struct trend *trend, const struct metric_history *history)
{
    put(out, "| ", history->column->name);
    put_figure(out, *history->figures.items, history->column);
    put(out, " | ", word_sparkline(history, SPARK_COLUMNS, true).text);
    put_figure(out, history->figures.items[history->figures.count - 1], history->column);
    fputs(" | ", out);
    ARRAY_FOREACH (shift, &history->shifts)
        put(out, shift == history->shifts.items ? "" : "<br>",
            word_step(trend, shift, RUN_NAME_COLUMNS).text);
    fputs(" |\n", out);
}

static void put_runs(FILE *out, const struct trend *trend)
{
    fputs("\n| Run | Label or file | Measured (UTC) | Note |\n|--:|---|---|---|\n", out);
    for (size_t run = 0; run < trend->lineup->runs.count; run++) {
        if (!run_is_listed(trend, run))
            continue;
        fprintf(out, "| %zu", run + 1);
        put(out, " | ", word_run(trend->lineup, run));
        put(out, " | ", date_brief(trend->lineup->runs.items[run]->run.result.wall_zero_ns).text);
        put(out, " | ", word_circumstances(&trend->circumstances.items[run]).text);
        fputs(" |\n", out);
    }
}

bool trend_write_markdown(FILE *out, const struct trend *trend, struct error *error)
{
    bool is_named = lineup_is_named(trend->lineup);
    struct elisions names = {0};
    bool shortened = shorten_histories(&names, trend, SIZE_MAX);
    put(out, "### gpuprof diff\n\n", word_trend_summary(trend).text);
    put(out, "\n\n- Latest ", word_latest_machine(trend->lineup).text);
    put_warnings(out, &trend->lineup->warnings);
    fprintf(out, "\n\n%s| Metric | First | Trend | Last | Stepped |\n%s|---|--:|---|--:|---|\n",
            is_named ? "| Name " : "", is_named ? "|---" : "");
    ARRAY_FOREACH (history, &trend->histories) {
        if (!history_is_shown(trend, history))
            continue;
        put(out, is_named ? "| " : "", is_named ? elisions_find(&names, history->name) : "");
        fputs(is_named ? " " : "", out);
        put_history(out, trend, history);
    }
    put_runs(out, trend);
    put(out, "\n", word_trend_footnote(trend).text);
    fputs("\n\n", out);
    elisions_free(&names);
    return shortened || fail_no_memory(error);
}
