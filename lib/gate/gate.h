/* Judges runs by rules. Whatever makes the data doubtful stops a rule, unless it was allowed. */
#pragma once

#include "gate/judgement.h"
#include "gate/rule_list.h"
#include "gate/statistics.h"

/* What became of one rule. */
struct ruling {
    const struct rule *rule;
    enum outcome outcome; /* the worst of its judgements' */
    bool is_of_matches;   /* it has a judgement for each match of a glob; else just one */
    ARRAY(struct judgement) judgements; /* in judgement_order() */
    size_t counts[OUTCOME_COUNT];
};

/* Fill in the first four of a zeroed gate. */
struct gate {
    rule_list rules;
    evidence_list runs, baselines;
    bool allows[DOUBT_COUNT];

    ARRAY(struct ruling) rulings;
    size_t counts[OUTCOME_COUNT];
    enum outcome outcome;
    struct reasons reasons;
    size_t names_offered; /* as suggestions for those that are missing */
};

/* Fails when a rule's unit does not fit its metric. */
bool gate_judge(struct gate *gate, struct error *error);

void gate_free(struct gate *gate);
