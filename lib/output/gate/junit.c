/* One test case a rule. Its name holds no measurement, since CI matches branches by name. */
#include "output/gate/formats.h"
#include "output/gate/wording.h"

static const char *const elements[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = "skipped",
    [OUTCOME_PASS] = "system-out",
    [OUTCOME_UNJUDGED] = "error",
    [OUTCOME_FAIL] = "failure",
};

/* Writes `before` as it is, then clean text. */
static void put(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    for (; *text; text++)
        fprintf(out, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
}

static void put_details(FILE *out, const struct gate *gate, const struct judgement *judgement)
{
    struct sentence figures = word_figures(judgement);
    put(out, "", figures.text);
    bool has_text = *figures.text != '\0';
    for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++) {
        if (*judgement->reasons[kind]) {
            put(out, has_text ? "; " : "", word_doubt(gate, judgement, kind).text);
            has_text = true;
        }
    }
}

static void put_side(FILE *out, const char *label, const evidence_list *side)
{
    ARRAY_FOREACH (evidence, side)
        if (is_first_of_file(side, evidence))
            put(out, label, word_evidence(evidence).text);
}

static void put_case(FILE *out, const struct gate *gate, const struct judgement *judgement)
{
    const char *element = elements[judgement->outcome];
    put(out, "  <testcase classname=\"gpuprof.", groupings[judgement->rule.by].name);
    put(out, "\" name=\"", rule_text(&judgement->rule).text);
    fprintf(out, "\" time=\"0\">\n   <%s", element);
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
    put_side(out, "\nRun ", &gate->runs);
    put_side(out, "\nBaseline ", &gate->baselines);
    fputs("\n  </system-out>\n </testsuite>\n</testsuites>\n", out);
    return true;
}
