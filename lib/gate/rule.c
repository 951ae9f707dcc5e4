#include "gate/rule.h"

#include <float.h>

#include "base/suggest.h"
#include "base/text.h"

#define CONVERSION_ROUNDING (4 * DBL_EPSILON)
enum { BRIEF_NAME_COLUMNS = 100 };

const char *const relation_symbols[RELATION_COUNT] = {
    [AT_MOST] = "<=", [BELOW] = "<", [AT_LEAST] = ">=", [ABOVE] = ">", [EQUAL] = "==",
};

bool rule_limit(const struct rule *rule, const struct column *column, struct limit *limit,
                struct error *error)
{
    const struct suffix *suffix = rule->amount.suffix;
    if (rule->has_baseline && suffix && suffix->kind == UNIT_PERCENT) {
        *limit = (struct limit){.scale = 1 + rule->amount.number / 100};
        return true;
    }
    const struct unit *unit = unit_find(column->unit);
    *limit = (struct limit){rule->has_baseline, amount_in(rule->amount, unit)};
    if (!suffix || !isnan(limit->offset))
        return true;
    char fitting[128];
    suffixes_list(fitting, sizeof fitting, unit);
    return fail_input(
        error, "column %zu: '%s' does not fit %s, which is measured in %s; use %s or no unit",
        rule->amount_column, suffix->text, column->name, column->unit, fitting);
}

bool relation_holds(enum relation relation, double value, double limit)
{
    if (isfinite(limit) && fabs(value - limit) <= CONVERSION_ROUNDING * fabs(limit))
        return relation != BELOW && relation != ABOVE;
    if (value < limit)
        return relation == AT_MOST || relation == BELOW;
    return relation_is_lower_limit(relation);
}

static bool fail_unknown_metric(const struct rule *rule, const struct table *table,
                                struct error *error)
{
    struct suggestions suggestions = {.wrong = rule->metric};
    for (size_t i = 0; i < table->column_count; i++)
        suggestions_offer(&suggestions, table->columns[i].name);
    return fail_input(error, "there is no metric '%s'%s", rule->metric,
                      suggestions.count ? suggestions_text(&suggestions)
                                        : "; gpuprof stat with the same options shows them all");
}

bool rule_test(const struct rule *rule, const struct table *table, const struct value *values,
               enum rule_truth *truth, struct error *error)
{
    if (rule->has_baseline)
        return fail_input(error, "only gpuprof check has a baseline; compare with a number");
    ptrdiff_t column = table_find(table, rule->metric);
    if (column < 0)
        return fail_unknown_metric(rule, table, error);
    struct limit limit;
    if (!rule_limit(rule, &table->columns[column], &limit, error))
        return false;
    double value = values ? value_as_real(values[column]) : NAN;
    if (isnan(value))
        *truth = RULE_UNKNOWN;
    else
        *truth = relation_holds(rule->relation, value, limit.offset) ? RULE_HOLDS : RULE_BROKEN;
    return true;
}

#define SAY(spelling, ...) text_append((spelling)->text, sizeof(spelling)->text, __VA_ARGS__)

static void add_scope(struct rule_text *spelling, const struct rule *rule)
{
    bool is_plain = *rule->name != '\0';
    for (const char *letter = rule->name; *letter; letter++)
        is_plain &= (unsigned char)*letter < 0x80 && !strchr(" <>=#\"'", *letter);
    SAY(spelling, "%s:%s", groupings[rule->by].name, is_plain ? rule->name : "\"");
    for (const char *letter = rule->name; !is_plain && *letter; letter++)
        SAY(spelling, "%s%c", *letter == '"' ? "\"" : "", *letter);
    SAY(spelling, "%s ", is_plain ? "" : "\"");
}

struct rule_text rule_text(const struct rule *rule)
{
    struct rule_text spelling = {""};
    double number = rule->amount.number;
    const char *suffix = rule->amount.suffix ? rule->amount.suffix->text : "";
    if (rule->by != BY_TOTAL)
        add_scope(&spelling, rule);
    SAY(&spelling, "%s %s ", rule->metric, relation_symbols[rule->relation]);
    if (!rule->has_baseline)
        SAY(&spelling, "%.15g%s", number, suffix);
    else if (number == 0)
        SAY(&spelling, "baseline");
    else
        SAY(&spelling, "baseline %c %.15g%s", number < 0 ? '-' : '+', fabs(number), suffix);
    return spelling;
}

struct rule_text rule_text_briefly(const struct rule *rule)
{
    struct rule brief = *rule;
    TEXT_SET(brief.name, text_shorten(rule->name, BRIEF_NAME_COLUMNS).text);
    return rule_text(&brief);
}
