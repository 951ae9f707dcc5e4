/* One test case a rule. Its name holds no measurement, since CI matches branches by name. */
#include "output/gate/formats.h"
#include "output/gate/wording.h"
#include "output/html/markup.h"

static const char *const elements[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = "skipped",
    [OUTCOME_PASS] = "system-out",
    [OUTCOME_UNJUDGED] = "error",
    [OUTCOME_FAIL] = "failure",
};

static void put_details(FILE *out, const struct gate *gate, const struct judgement *judgement)
{
    struct sentence figures = word_figures(judgement);
    markup(out, "%s", figures.text);
    bool has_text = *figures.text != '\0';
    for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++) {
        if (*judgement->reasons[kind]) {
            markup(out, "%s%s", has_text ? "; " : "", word_doubt(gate, judgement, kind).text);
            has_text = true;
        }
    }
}

static void put_side(FILE *out, const char *label, const evidence_list *side)
{
    ARRAY_FOREACH (evidence, side)
        if (is_first_of_file(side, evidence))
            markup(out, "\n%s %s", label, word_evidence(evidence).text);
}

static void put_case(FILE *out, const struct gate *gate, const struct judgement *judgement)
{
    const char *element = elements[judgement->outcome];
    markup(out, "  <testcase classname=\"gpuprof.%s\" name=\"%s\" time=\"0\">\n   <%s",
           groupings[judgement->rule.by].name, rule_text(&judgement->rule).text, element);
    /* Jenkins shows the attribute, GitLab the text. */
    if (judgement->outcome != OUTCOME_PASS) {
        fputs(" message=\"", out);
        put_details(out, gate, judgement);
        fputc('"', out);
    }
    fputc('>', out);
    put_details(out, gate, judgement);
    fprintf(out, "</%s>\n  </testcase>\n", element);
}

bool check_write_junit(FILE *out, const struct gate *gate, struct error *error)
{
    (void)error;
    fprintf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite name=\"gpuprof\" "
        "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"0\">\n",
        gate->judgements.count, gate->counts[OUTCOME_FAIL], gate->counts[OUTCOME_UNJUDGED],
        gate->counts[OUTCOME_SKIPPED]);
    ARRAY_FOREACH (judgement, &gate->judgements)
        put_case(out, gate, judgement);
    fputs("  <system-out>", out);
    put_side(out, "Run", &gate->runs);
    put_side(out, "Baseline", &gate->baselines);
    fputs("\n  </system-out>\n </testsuite>\n</testsuites>\n", out);
    return true;
}
