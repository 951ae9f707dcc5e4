#include "gate/gate.h"

#include "gate/estimates.h"
#include "gate/gather.h"
#include "rows/traits.h"

static bool is_barred(const struct gate *gate, const struct judgement *judgement, enum bar bar)
{
    for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++)
        if (judgement->bars[kind] >= bar && !gate->allows[kind])
            return true;
    return false;
}

/* Whether more of the same work would move the figure towards the limit that it breaks. */
static bool falls_short(const struct judgement *judgement)
{
    enum metric_nature nature = metric_nature(judgement->column);
    enum relation relation = judgement->rule->relation;
    bool is_too_low = relation == EQUAL ? judgement->current.mean < judgement->limit.real
                                        : relation_is_lower_limit(relation);
    return nature != NATURE_LEVEL && is_too_low == (nature != NATURE_MINIMUM);
}

/* The weakest doubt that keeps the outcome from standing. */
static enum bar bar_to_outcome(const struct judgement *judgement)
{
    if (judgement->outcome != OUTCOME_FAIL)
        return BARS_PASS;
    return falls_short(judgement) ? BARS_SHORTFALL : BARS_ANY_OUTCOME;
}

static enum outcome try_against_baseline(struct judgement *judgement, struct limit limit)
{
    struct test_result test = test_against_baseline(judgement->rule->relation, limit,
                                                    judgement->baseline, judgement->current);
    judgement->p_value = value_real(test.p_value);
    judgement->runs_needed = test.runs_needed;
    if (test.decision != DECISION_TOO_NOISY)
        return test.decision == DECISION_HOLDS ? OUTCOME_PASS : OUTCOME_FAIL;
    if (test.runs_needed)
        judgement_doubt(judgement, DOUBT_NOISY, BARS_PASS,
                        "too noisy to tell; about %zu runs a side would do", test.runs_needed);
    else
        judgement_doubt(judgement, DOUBT_NOISY, BARS_PASS,
                        "too noisy to tell with any number of runs; widen the tolerance");
    return OUTCOME_SKIPPED;
}

static enum outcome decide(const struct gate *gate, struct judgement *judgement, struct limit limit)
{
    const struct rule *rule = judgement->rule;
    if (rule->has_baseline && judgement->baseline.count == 0)
        return OUTCOME_SKIPPED;
    double bound = limit.scale * judgement->baseline.mean + limit.offset;
    judgement->limit = value_real(bound);
    if (judgement->current.count == 0 || is_barred(gate, judgement, BARS_ANY_OUTCOME))
        return OUTCOME_SKIPPED;
    if (uncertainty_covers(judgement->current, judgement->baseline, limit.scale, limit.offset)) {
        judgement_doubt(
            judgement, DOUBT_UNCERTAIN, BARS_PASS,
            "%s is an estimate, and the limit lies within its uncertainty; %s, or leave more room",
            rule->metric,
            judgement->is_scaled
                ? "its set took turns with others, so record that set alone or use stat -r"
                : "record for longer or with a shorter --period");
        return OUTCOME_SKIPPED;
    }
    if (rule->has_baseline)
        return try_against_baseline(judgement, limit);
    return relation_holds(rule->relation, judgement->current.mean, bound) ? OUTCOME_PASS
                                                                          : OUTCOME_FAIL;
}

static bool judge(struct gate *gate, const struct scope *scope, struct judgement *judgement,
                  struct error *error)
{
    gather_figures(gate, scope, judgement);
    if (judgement->column) {
        struct limit limit;
        if (!rule_limit(judgement->rule, judgement->column, &limit, error))
            return false;
        judgement->outcome = decide(gate, judgement, limit);
    }
    if (is_barred(gate, judgement, bar_to_outcome(judgement)))
        judgement->outcome = OUTCOME_UNJUDGED;
    return !gate->reasons.out_of_memory || fail_no_memory(error);
}

static bool judge_scope(struct gate *gate, struct rule *rule, const struct scope *scope,
                        struct ruling *ruling, struct error *error)
{
    bool has_name = scope->is_glob || scope->names.count == 1;
    do {
        const char *name = has_name ? scope->names.items[ruling->judgements.count] : NULL;
        struct judgement *judgement = array_append(&ruling->judgements);
        if (!judgement)
            return fail_no_memory(error);
        *judgement = (struct judgement){rule, name, .kept_reasons = &gate->reasons};
        if (!judge(gate, scope, judgement, error))
            return false;
        ruling->counts[judgement->outcome]++;
        ruling->outcome = MAX(ruling->outcome, judgement->outcome);
        /* That no file has the metric is said once, and not of every match. */
        ruling->is_of_matches = scope->is_glob && judgement->column;
    } while (ruling->is_of_matches && ruling->judgements.count < scope->names.count);
    array_sort(&ruling->judgements, judgement_order);
    return true;
}

static bool add_ruling(struct gate *gate, struct rule *rule, struct error *error)
{
    struct ruling *ruling = array_append(&gate->rulings);
    if (!ruling)
        return fail_no_memory(error);
    ruling->rule = rule;
    struct scope scope = {0};
    bool judged = scope_find(&scope, rule, &gate->runs, &gate->baselines)
                      ? judge_scope(gate, rule, &scope, ruling, error)
                      : fail_no_memory(error);
    array_free(&scope.names);
    gate->counts[ruling->outcome]++;
    gate->outcome = MAX(gate->outcome, ruling->outcome);
    return judged;
}

bool gate_judge(struct gate *gate, struct error *error)
{
    ARRAY_FOREACH (listed, &gate->rules)
        if (!add_ruling(gate, &listed->rule, error))
            return fail_within(error, "%s", listed->origin);
    return true;
}

void gate_free(struct gate *gate)
{
    array_free(&gate->rules);
    evidence_list_free(&gate->runs);
    evidence_list_free(&gate->baselines);
    ARRAY_FOREACH (ruling, &gate->rulings)
        array_free(&ruling->judgements);
    array_free(&gate->rulings);
    key_index_free(&gate->reasons.texts);
}
