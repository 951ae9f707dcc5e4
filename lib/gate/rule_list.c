#include "gate/rule_list.h"

#include "base/text.h"
#include "gate/user_text.h"

static bool is_same_rule(const struct rule *left, const struct rule *right)
{
    return left->amount.number == right->amount.number &&
           left->amount.suffix == right->amount.suffix && left->relation == right->relation &&
           left->has_baseline == right->has_baseline && left->by == right->by &&
           strcmp(left->name, right->name) == 0 && strcasecmp(left->metric, right->metric) == 0;
}

static bool add(rule_list *rules, struct listed_rule *listed, const char *text, size_t size,
                struct error *error)
{
    TEXT_SET(listed->origin, listed->origin);
    if (!rule_parse(&listed->rule, text, size, error))
        return fail_within(error, "%s", listed->origin);
    ARRAY_FOREACH (earlier, rules)
        if (is_same_rule(&earlier->rule, &listed->rule))
            return true;
    if (rules->count == RULES_MAX)
        return fail_input(error, "%s: a gate may have at most %d rules", listed->origin, RULES_MAX);
    return array_extend(rules, listed, 1) || fail_no_memory(error);
}

static bool add_lines(rule_list *rules, const char *source, const char *text, size_t size,
                      struct error *error)
{
    bool has_rule = false;
    for (size_t start = 0, end = 0, line = 1; start < size; start = ++end, line++) {
        while (end < size && text[end] != '\n' && text[end] != '\r')
            end++;
        if (!rule_is_blank(text + start, end - start)) {
            struct listed_rule listed = {0};
            text_append(listed.origin, sizeof listed.origin, "%.200s, line %zu", source, line);
            if (!add(rules, &listed, text + start, end - start, error))
                return false;
            has_rule = true;
        }
        end += end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
    }
    return has_rule ||
           fail_input(error, "%s holds no rule; add one, such as GpuUtilization >= 40", source);
}

bool rule_list_add(rule_list *rules, const char *text, struct error *error)
{
    struct listed_rule listed = {0};
    text_append(listed.origin, sizeof listed.origin, "--rule '%.200s'", text);
    return add(rules, &listed, text, strlen(text), error) ||
           (strpbrk(text, "\r\n") && add_lines(rules, "--rule", text, strlen(text), error));
}

bool rule_list_read(rule_list *rules, const char *file_name, const char *text, size_t size,
                    struct error *error)
{
    if (!user_text_open(&text, &size, error))
        return fail_within(error, "%s", file_name);
    return add_lines(rules, file_name, text, size, error);
}
