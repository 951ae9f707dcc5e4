#include "analysis/advice.h"

#include <stdio.h>

#include "base/embed.h"
#include "base/text.h"

EMBED_TEXT(advice_rules, "metrics/advice.tsv");

#define NOTHING "-"
#define WHILE_BUSY "/busy"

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
    TEXT_SET(finding->next_set, fields[NEXT_SET]);
    for (char *rest = fields[CONDITIONS]; rest && *rest;)
        if (!condition_holds(strsep(&rest, ","), metrics, finding))
            return false;
    return true;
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

void advice_judge(struct verdict *verdict, struct metrics_view metrics)
{
    char settled_stage[16] = "";
    verdict->count = 0;
    for (const char *next = advice_rules; *next && verdict->count < FINDINGS_MAX;
         next = strchr(next, '\n') + 1) {
        char line[512], *fields[FIELD_COUNT];
        snprintf(line, sizeof line, "%.*s", (int)strcspn(next, "\n"), next);
        struct finding *finding = &verdict->findings[verdict->count];
        if (!split_rule(line, fields) || strcmp(fields[STAGE], settled_stage) == 0 ||
            !rule_holds(fields, metrics, finding))
            continue;
        TEXT_SET(settled_stage, fields[STAGE]);
        verdict->count += *finding->title != '\0';
    }
}
