#include "analysis/advice.h"

#include "analysis/advice_rules.h"
#include "base/clock.h"
#include "base/text.h"

static void lead_to_gaps(struct finding *finding, const struct result *result)
{
    const char *tracer = result->gpu.vendor_id == PCI_VENDOR_NVIDIA
                             ? "--cuda, --opencl or --vulkan"
                             : "--level-zero, --opencl or --vulkan";
    if (result->table->by == BY_GAP)
        text_append(finding->advice, sizeof finding->advice,
                    " To name a gap that has no name, mark regions with libgpuprof, NVTX or ITT.");
    else if (result->verdict.has_kernels)
        text_append(finding->advice, sizeof finding->advice,
                    " `gpuprof report --by gap` has the longest waits, and what the CPU was in.");
    else
        text_append(finding->advice, sizeof finding->advice,
                    " No kernels were traced: record with %s to see the waits between them.",
                    tracer);
}

/* The average of kernels with different limits has none, which is no news beside theirs. */
static bool is_worth_telling(const struct finding *finding, const struct verdict *verdict)
{
    return strcmp(finding->code, "mixed") != 0 || !*verdict->findings->kernel;
}

void advice_judge(struct result *result, const struct row *total)
{
    struct verdict *verdict = &result->verdict;
    struct judged subject = {result, total, .is_kernel = false};
    while (verdict->count && finding_is_of_run(&verdict->findings[verdict->count - 1]))
        verdict->count--;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const struct advice_rule *rule = advice_rule_find(stage, &subject);
        if (!rule)
            continue;
        struct finding finding = advice_rule_explain(rule, &subject);
        if (strcmp(finding.code, "idle") == 0)
            lead_to_gaps(&finding, result);
        if (is_worth_telling(&finding, verdict))
            verdict->findings[verdict->count++] = finding;
    }
}

void advice_judge_again(struct result *result, const struct row *judged)
{
    struct verdict *verdict = &result->verdict;
    struct finding start_up = verdict->findings[verdict->is_of_stretch ? verdict->count - 1 : 0];
    advice_judge(result, judged);
    if (verdict->is_of_stretch)
        verdict->findings[verdict->count++] = start_up;
}

static bool has_finding(const struct verdict *verdict, const char *code)
{
    for (size_t i = 0; i < verdict->count; i++)
        if (strcmp(verdict->findings[i].code, code) == 0)
            return true;
    return false;
}

void advice_add_start_up(struct result *result, struct range stretch, struct range whole)
{
    struct verdict *verdict = &result->verdict;
    double from_s = (double)stretch.from_ns / NS_PER_S;
    double to_s = (double)MIN(stretch.to_ns, whole.to_ns) / NS_PER_S;
    double whole_s = (double)(whole.to_ns - whole.from_ns) / NS_PER_S;
    struct finding finding = {.code = "start-up",
                              .title = "start-up and the idle end are left out"};
    text_append(finding.figures, sizeof finding.figures,
                "the work ran from %.3f s to %.3f s, %.0f%% of the time", from_s, to_s,
                100 * (to_s - from_s) / whole_s);
    text_append(finding.advice, sizeof finding.advice,
                "The verdict is on that stretch, whose figures `--from %.3fs --to %.3fs` gives.",
                from_s, to_s);
    if (!has_finding(verdict, "idle") && !verdict->has_frames)
        lead_to_gaps(&finding, result);
    verdict->findings[verdict->count++] = finding;
    verdict->is_of_stretch = true;
}

const char *advice_limit(const struct result *result, const struct row *row)
{
    const struct advice_rule *rule =
        advice_rule_find(STAGE_LIMIT, &(struct judged){result, row, .is_kernel = true});
    return rule ? advice_rule_code(rule) : NULL;
}

void advice_judge_kernel(struct result *result, const struct row *row, size_t rank)
{
    /* Advice on a kernel that takes next to none of the time would only distract. */
    enum { MAIN_KERNEL_PERCENT = 5 };
    if (rank >= KERNEL_FINDINGS_MAX ||
        value_as_real(row_value(row, "TimeShare")) < MAIN_KERNEL_PERCENT)
        return;
    struct judged subject = {result, row, .is_kernel = true};
    const struct advice_rule *rule = advice_rule_find(STAGE_LIMIT, &subject);
    if (!rule || !*row_name(row))
        return;
    struct finding finding = advice_rule_explain(rule, &subject);
    TEXT_SET(finding.kernel, row_name(row));
    if (row_has_flag(row, FLAG_OVERLAP) || row_has_flag(row, FLAG_SHARED))
        text_append(finding.figures, sizeof finding.figures, " (mixed with other work)");
    result->verdict.findings[result->verdict.count++] = finding;
}
