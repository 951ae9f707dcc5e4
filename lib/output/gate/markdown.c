/* check and diff as GitHub's and GitLab's Markdown, for a job summary or a comment. */
#include "output/gate/formats.h"
#include "output/gate/wording.h"

/* Writes `before` as it is, then `text` so that none of it is markup, a link or a mention. */
static void put(FILE *stream, const char *before, const char *text)
{
    fputs(before, stream);
    for (const char *letter = text; *letter; letter++) {
        bool starts_link = (*letter == ':' && letter[1] != ' ') ||
                           (letter - text >= 3 && strncasecmp(letter - 3, "www.", 4) == 0);
        if (strchr("<>&", *letter))
            fputs(*letter == '<' ? "&lt;" : (*letter == '>' ? "&gt;" : "&amp;"), stream);
        else
            fprintf(stream, "%s%c", starts_link || strchr("\\`*_[]|~#$@!{", *letter) ? "\\" : "",
                    *letter);
    }
}

static void put_side(FILE *stream, const char *label, const evidence_list *side)
{
    ARRAY_FOREACH (evidence, side)
        if (is_first_of_file(side, evidence))
            put(stream, label, word_evidence(evidence).text);
}

bool check_write_markdown(FILE *stream, const struct gate *gate, struct error *error)
{
    (void)error;
    put(stream, "### gpuprof check\n\n", word_summary(gate).text);
    fputs("\n\n| Result | Rule | Details |\n|---|---|---|\n", stream);
    ARRAY_FOREACH (judgement, &gate->judgements) {
        fprintf(stream, judgement->outcome > OUTCOME_PASS ? "| **%s**" : "| %s",
                outcome_labels[judgement->outcome]);
        put(stream, " | ", rule_text(&judgement->rule).text);
        struct sentence figures = word_figures(judgement);
        put(stream, " | ", figures.text);
        const char *joint = *figures.text ? "<br>" : "";
        for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++) {
            if (*judgement->reasons[kind]) {
                put(stream, joint, word_doubt(gate, judgement, kind).text);
                joint = "<br>";
            }
        }
        fputs(" |\n", stream);
    }
    put_side(stream, "\n- Run ", &gate->runs);
    put_side(stream, "\n- Baseline ", &gate->baselines);
    fputs("\n\n", stream);
    return true;
}

static void put_figure(FILE *stream, struct moments moments, const struct column *column)
{
    struct quantity spread = word_spread(moments);
    put(stream, " | ", word_mean(moments, column).text);
    put(stream, *spread.text ? " " : "", spread.text);
}

bool diff_write_markdown(FILE *stream, const struct comparison *comparison, struct error *error)
{
    (void)error;
    bool is_named = comparison->before->run.result.by != BY_TOTAL;
    put(stream, "### gpuprof diff\n\n- Old ", word_evidence(comparison->before).text);
    put(stream, "\n- New ", word_evidence(comparison->after).text);
    for (size_t i = 0; i < comparison->warnings.count; i++)
        put(stream, "\n- **Warning:** ", comparison->warnings.items[i].message);
    fprintf(stream, "\n\n%s| Metric | Old | New | Change | Note |\n%s|---|--:|--:|--:|---|\n",
            is_named ? "| Name " : "", is_named ? "|---" : "");
    ARRAY_FOREACH (change, &comparison->changes) {
        if (!change_is_shown(comparison, change))
            continue;
        if (is_named)
            put(stream, "| ", change->name);
        put(stream, is_named ? " | " : "| ", change->column->name);
        put_figure(stream, change->before, change->column);
        put_figure(stream, change->after, change->column);
        fprintf(stream, " | %s | %s |\n", word_change(change->before, change->after).text,
                word_change_kind(change->kind));
    }
    put(stream, "\n", word_diff_footnote(comparison).text);
    fputs("\n\n", stream);
    return true;
}
