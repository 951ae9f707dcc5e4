/* The kernels, calls or regions that a rule is about. */
#pragma once

#include "gate/evidence.h"
#include "gate/rule.h"

struct scope {
    name_list names; /* that the rule's name stands for; none for a rule on totals */
    bool is_glob;    /* each of them is meant; otherwise more than one is ambiguous */
};

/*
 * Into a zeroed scope. Takes the most literal reading that any of the files has a name for, so that
 * all values are of the same row. A glob must match in the runs. False when memory runs out.
 */
bool scope_find(struct scope *scope, const struct rule *rule, const evidence_list *runs,
                const evidence_list *baselines);
