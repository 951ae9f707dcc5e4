#include "analysis/advice.h"

#include "base/embed.h"
#include "base/text.h"
#include "base/tsv.h"

EMBED_TEXT(advice_rules, "metrics/advice.tsv");

#define KERNEL_STAGE "limit"
#define ENGINE_PREFIX "engine:"

enum field { STAGE, CODE, TITLE, CONDITIONS, NEXT_SET, ADVICE };

/* What the rules look at. */
struct subject {
    const struct result *result;
    const struct row *row;
};

static double engine_percent(const struct reading *usage, const char *name)
{
    for (size_t i = 0; usage && i < usage->engine_count; i++)
        if (strcmp(usage->engines[i].name, name) == 0)
            return value_as_real(usage->engines[i].busy_percent);
    return NAN;
}

static double metric_percent(const struct subject *subject, const char *name)
{
    return value_as_real(row_value(subject->row, name));
}

/* Unknown where much of it fell outside the busy time, as the traffic of a copy engine can. */
static double percent_while_busy(const struct subject *subject, const char *name, const char *busy)
{
    double percent = 100 * metric_percent(subject, name) / metric_percent(subject, busy);
    return percent <= POSSIBLE_PERCENT_MAX ? percent : NAN;
}

static double noted(struct finding *finding, const char *name, double percent, const char *ending)
{
    if (!isnan(percent))
        text_append(finding->figures, sizeof finding->figures, "%s%s %.0f%%%s",
                    *finding->figures ? ", " : "", name, percent, ending);
    return percent;
}

/* The left side of a condition; NaN when unknown. A measurement is added to the finding. */
static double figure_of(char *term, const struct subject *subject, struct finding *finding)
{
    const struct platform *platform = subject->result->gpu.platform;
    if (strcmp(term, "generation") == 0)
        return platform ? (double)platform->generation : NAN;
    if (strncmp(term, ENGINE_PREFIX, strlen(ENGINE_PREFIX)) == 0) {
        const char *engine = term + strlen(ENGINE_PREFIX);
        return noted(finding, engine, engine_percent(subject->row->usage, engine), " busy");
    }
    char *divisor = term;
    const char *name = strsep(&divisor, "/");
    return divisor ? noted(finding, name, percent_while_busy(subject, name, divisor), " while busy")
                   : noted(finding, name, metric_percent(subject, name), "");
}

/* "EuStall/GpuBusy >= 40" or "GpuUtilization unknown". */
static bool condition_holds(char *condition, const struct subject *subject, struct finding *finding)
{
    char *position = NULL;
    char *term = strtok_r(condition, " ", &position);
    const char *relation = strtok_r(NULL, " ", &position);
    if (!term || !relation)
        return false;
    double figure = figure_of(term, subject, finding);
    if (strcmp(relation, "unknown") == 0)
        return isnan(figure);
    double threshold = strtod(position, NULL);
    return *relation == '<' ? figure < threshold : figure >= threshold;
}

static bool rule_holds(char *const *fields, const struct subject *subject, struct finding *finding)
{
    *finding = (struct finding){0};
    TEXT_SET(finding->code, fields[CODE]);
    TEXT_SET(finding->title, fields[TITLE]);
    TEXT_SET(finding->advice, fields[ADVICE]);
    for (char *rest = fields[CONDITIONS]; rest && *rest;)
        if (!condition_holds(strsep(&rest, ","), subject, finding))
            return false;
    return true;
}

/* "MemoryReads 800=L3_1 1270=L3": each later name holds from that generation on. */
static void choose_next_set(struct finding *finding, char *choices, const struct result *result)
{
    const struct platform *platform = result->gpu.platform;
    const char *name = strsep(&choices, " ");
    while (platform && choices && strtoul(choices, &choices, 10) <= platform->generation)
        name = strsep(&choices, " ") + strlen("=");
    TEXT_SET(finding->next_set, strcmp(name, result->set) == 0 ? "" : name);
}

/* `only_stage` is NULL for all. */
static void apply_rules(struct verdict *verdict, const struct subject *subject,
                        const char *only_stage)
{
    char settled_stage[16] = "";
    struct tsv_row rule;
    verdict->count = 0;
    for (const char *next = advice_rules;
         verdict->count < RUN_FINDINGS_MAX && tsv_next(&next, &rule);) {
        const char *stage = rule.fields[STAGE];
        struct finding *finding = &verdict->findings[verdict->count];
        if (strcmp(stage, settled_stage) == 0 || (only_stage && strcmp(stage, only_stage) != 0) ||
            !rule_holds(rule.fields, subject, finding))
            continue;
        choose_next_set(finding, rule.fields[NEXT_SET], subject->result);
        TEXT_SET(settled_stage, stage);
        verdict->count += *finding->title != '\0';
    }
}

void advice_judge(struct result *result, const struct row *total)
{
    struct verdict *verdict = &result->verdict;
    struct verdict earlier = *verdict;
    apply_rules(verdict, &(struct subject){result, total}, NULL);
    for (size_t i = 0; i < earlier.count; i++)
        if (*earlier.findings[i].kernel)
            verdict->findings[verdict->count++] = earlier.findings[i];
}

void advice_judge_kernel(struct result *result, const struct row *row)
{
    struct verdict own;
    apply_rules(&own, &(struct subject){result, row}, KERNEL_STAGE);
    struct finding *finding = &own.findings[0];
    if (own.count == 0 || !*finding->figures || !*row_name(row))
        return;
    TEXT_SET(finding->kernel, row_name(row));
    if (row->flags & ~(1U << FLAG_UNSAMPLED))
        text_append(finding->figures, sizeof finding->figures, " (mixed with other work)");
    result->verdict.findings[result->verdict.count++] = *finding;
}
