#include "gate/scope.h"

static bool add_matches(name_list *names, const struct rule *rule, const evidence_list *files,
                        enum name_reading reading)
{
    ARRAY_FOREACH (evidence, files)
        if (evidence->run.result.table->by == rule->by &&
            !name_list_add_matches(names, &evidence->by_name, rule->name, reading))
            return false;
    return true;
}

bool scope_find(struct scope *scope, const struct rule *rule, const evidence_list *runs,
                const evidence_list *baselines)
{
    if (rule->by == BY_TOTAL)
        return true;
    name_list *names = &scope->names;
    for (enum name_reading reading = 0; reading < NAME_READING_COUNT && !names->count; reading++) {
        if (!add_matches(names, rule, runs, reading))
            return false;
        scope->is_glob = reading == READ_GLOB && names->count > 0;
        if (rule->has_baseline && (reading != READ_GLOB || scope->is_glob) &&
            !add_matches(names, rule, baselines, reading))
            return false;
    }
    name_list_settle(names);
    return true;
}
