/* One test case a rule. Its name holds no measurement, since CI matches branches by name. */
#include "output/gate/formats.h"
#include "output/gate/remarks.h"
#include "output/gate/wording.h"
#include "output/html/markup.h"

static const char *const elements[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = "skipped",
    [OUTCOME_PASS] = "system-out",
    [OUTCOME_UNJUDGED] = "error",
    [OUTCOME_FAIL] = "failure",
};

/* A glob's take a line each, and its message has only those that are not about one match. */
static void put_remarks(FILE *out, const struct remarks *remarks, bool as_lines)
{
    ARRAY_FOREACH (remark, &remarks->lines) {
        if (as_lines)
            fprintf(out, "\n%*s", 2 * (int)remark->depth, "");
        if (as_lines || remark->depth == 0)
            markup(out, "%s%s", as_lines || remark == remarks->lines.items ? "" : "; ",
                   remark->text);
    }
}

static void put_side(FILE *out, const char *label, const evidence_list *side)
{
    ARRAY_FOREACH (evidence, side)
        if (is_first_of_file(side, evidence))
            markup(out, "\n%s %s", label, word_evidence(evidence).text);
}

static bool put_case(FILE *out, const struct gate *gate, const struct ruling *ruling,
                     struct error *error)
{
    struct remarks remarks = {0};
    bool made = remarks_make(&remarks, gate, ruling, SIZE_MAX, error);
    const char *element = elements[ruling->outcome];
    markup(out, "  <testcase classname=\"gpuprof.%s\" name=\"%s\" time=\"0\">\n   <%s",
           groupings[ruling->rule->by].name, rule_text(ruling->rule).text, element);
    /* Jenkins shows the attribute, GitLab the text. */
    if (ruling->outcome != OUTCOME_PASS) {
        fputs(" message=\"", out);
        put_remarks(out, &remarks, false);
        fputc('"', out);
    }
    fputc('>', out);
    put_remarks(out, &remarks, ruling->is_of_matches);
    fprintf(out, "</%s>\n  </testcase>\n", element);
    remarks_free(&remarks);
    return made;
}

bool check_write_junit(FILE *out, const struct gate *gate, struct error *error)
{
    fprintf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite name=\"gpuprof\" "
        "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"0\">\n",
        gate->rulings.count, gate->counts[OUTCOME_FAIL], gate->counts[OUTCOME_UNJUDGED],
        gate->counts[OUTCOME_SKIPPED]);
    ARRAY_FOREACH (ruling, &gate->rulings)
        if (!put_case(out, gate, ruling, error))
            return false;
    fputs("  <system-out>", out);
    put_side(out, "Run", &gate->runs);
    put_side(out, "Baseline", &gate->baselines);
    fputs("\n  </system-out>\n </testsuite>\n</testsuites>\n", out);
    return true;
}
