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
static void put(FILE *stream, const char *before, const char *text)
{
    fputs(before, stream);
    for (; *text; text++)
        fprintf(stream, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
}

static void put_details(FILE *stream, const struct gate *gate, const struct judgement *judgement)
{
    struct sentence figures = word_figures(judgement);
    put(stream, "", figures.text);
    bool has_text = *figures.text != '\0';
    for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++) {
        if (*judgement->reasons[kind]) {
            put(stream, has_text ? "; " : "", word_doubt(gate, judgement, kind).text);
            has_text = true;
        }
    }
}

static void put_side(FILE *stream, const char *label, const evidence_list *side)
{
    ARRAY_FOREACH (evidence, side)
        if (is_first_of_file(side, evidence))
            put(stream, label, word_evidence(evidence).text);
}

static void put_case(FILE *stream, const struct gate *gate, const struct judgement *judgement)
{
    const char *element = elements[judgement->outcome];
    put(stream, "  <testcase classname=\"gpuprof.",
        grouping_names[rule_grouping(&judgement->rule)]);
    put(stream, "\" name=\"", rule_text(&judgement->rule).text);
    fprintf(stream, "\" time=\"0\">\n   <%s", element);
    /* Jenkins shows the attribute, GitLab the text. */
    if (judgement->outcome != OUTCOME_PASS) {
        fputs(" message=\"", stream);
        put_details(stream, gate, judgement);
        fputc('"', stream);
    }
    fputc('>', stream);
    put_details(stream, gate, judgement);
    fprintf(stream, "</%s>\n  </testcase>\n", element);
}

bool check_write_junit(FILE *stream, const struct gate *gate, struct error *error)
{
    (void)error;
    fprintf(
        stream,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite name=\"gpuprof\" "
        "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"0\">\n",
        gate->judgements.count, gate->counts[OUTCOME_FAIL], gate->counts[OUTCOME_UNJUDGED],
        gate->counts[OUTCOME_SKIPPED]);
    ARRAY_FOREACH (judgement, &gate->judgements)
        put_case(stream, gate, judgement);
    fputs("  <system-out>", stream);
    put_side(stream, "\nRun ", &gate->runs);
    put_side(stream, "\nBaseline ", &gate->baselines);
    fputs("\n  </system-out>\n </testsuite>\n</testsuites>\n", stream);
    return true;
}
