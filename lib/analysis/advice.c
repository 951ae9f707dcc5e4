#include "analysis/advice.h"

#include <stdio.h>

#include "base/embed.h"
#include "base/text.h"

EMBED_TEXT(advice_rules, "metrics/advice.tsv");

#define NOTHING "-"
#define WHILE_BUSY "/busy"
#define KERNEL_STAGE "limit"

enum field { STAGE, CODE, TITLE, CONDITIONS, NEXT_SET, ADVICE, FIELD_COUNT };

/* "EuStall/busy >= 40" or "GpuBusy unknown". Adds the figure that it looked at to the finding. */
static bool condition_holds(char *condition, struct metrics_view metrics, struct finding *finding)
{
    char *position = NULL;
    char *name = strtok_r(condition, " ", &position);
    const char *relation = strtok_r(NULL, " ", &position);
    char *suffix = name ? strstr(name, WHILE_BUSY) : NULL;
    if (!name || !relation)
        return false;
    if (suffix)
        *suffix = '\0';
    double percent = value_as_real(metrics_value(metrics, name));
    if (strcmp(relation, "unknown") == 0)
        return isnan(percent);
    if (suffix)
        percent = value_as_real(
            value_real(100 * percent / value_as_real(metrics_value(metrics, "GpuBusy"))));
    /* Both are shares of cycles, and the two clocks may slow down differently while idle. */
    if (suffix && percent > 100)
        percent = 100;
    text_append(finding->figures, sizeof finding->figures, "%s%s %.0f%%%s",
                *finding->figures ? ", " : "", name, percent, suffix ? " while busy" : "");
    double threshold = strtod(position, NULL);
    return *relation == '<' ? percent < threshold : percent >= threshold;
}

static bool rule_holds(char *fields[FIELD_COUNT], struct metrics_view metrics,
                       struct finding *finding)
{
    *finding = (struct finding){0};
    TEXT_SET(finding->code, fields[CODE]);
    TEXT_SET(finding->title, fields[TITLE]);
    TEXT_SET(finding->advice, fields[ADVICE]);
    for (char *rest = fields[CONDITIONS]; rest && *rest;)
        if (!condition_holds(strsep(&rest, ","), metrics, finding))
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

static bool split_rule(char *line, char *fields[FIELD_COUNT])
{
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        fields[i] = strsep(&line, "\t");
        if (!fields[i])
            return false;
        if (strcmp(fields[i], NOTHING) == 0)
            *fields[i] = '\0';
    }
    return *fields[STAGE] != '#';
}

/* `only_stage` is NULL for all. */
static void apply_rules(struct verdict *verdict, const struct result *result,
                        const char *only_stage, struct metrics_view metrics)
{
    char settled_stage[16] = "";
    verdict->count = 0;
    for (const char *next = advice_rules; *next && verdict->count < RUN_FINDINGS_MAX;
         next = strchr(next, '\n') + 1) {
        char line[512], *fields[FIELD_COUNT];
        snprintf(line, sizeof line, "%.*s", (int)strcspn(next, "\n"), next);
        struct finding *finding = &verdict->findings[verdict->count];
        if (!split_rule(line, fields) || strcmp(fields[STAGE], settled_stage) == 0 ||
            (only_stage && strcmp(fields[STAGE], only_stage) != 0) ||
            !rule_holds(fields, metrics, finding))
            continue;
        choose_next_set(finding, fields[NEXT_SET], result);
        TEXT_SET(settled_stage, fields[STAGE]);
        verdict->count += *finding->title != '\0';
    }
}

void advice_judge(struct result *result, struct metrics_view metrics)
{
    struct verdict *verdict = &result->verdict;
    struct verdict earlier = *verdict;
    apply_rules(verdict, result, NULL, metrics);
    for (size_t i = 0; i < earlier.count; i++)
        if (*earlier.findings[i].kernel)
            verdict->findings[verdict->count++] = earlier.findings[i];
}

void advice_judge_kernel(struct result *result, const struct row *row, struct metrics_view metrics)
{
    struct verdict own;
    apply_rules(&own, result, KERNEL_STAGE, metrics);
    struct finding *finding = &own.findings[0];
    if (own.count == 0 || !*finding->figures || !*row->name)
        return;
    TEXT_SET(finding->kernel, row->name);
    if (row_has_flag(row, FLAG_OVERLAP) || row_has_flag(row, FLAG_SHORT))
        text_append(finding->figures, sizeof finding->figures, " (mixed with other work)");
    result->verdict.findings[result->verdict.count++] = *finding;
}
