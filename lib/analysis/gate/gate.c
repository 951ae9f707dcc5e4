#include "analysis/gate/gate.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/suggest.h"
#include "base/text.h"

const char *const doubt_names[DOUBT_COUNT] = {
    [DOUBT_NO_SAMPLES] = "no-samples", [DOUBT_MISSING_METRIC] = "missing-metric",
    [DOUBT_INCOMPLETE] = "incomplete", [DOUBT_LOSSY] = "lossy",
    [DOUBT_OTHER_GPU] = "other-gpu",   [DOUBT_SIMULATED] = "simulated",
    [DOUBT_NOISY] = "noisy",
};

const char *const outcome_names[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = "skipped",
    [OUTCOME_PASS] = "pass",
    [OUTCOME_UNJUDGED] = "unjudged",
    [OUTCOME_FAIL] = "fail",
};

__attribute__((format(printf, 3, 4))) static void doubt(struct judgement *judgement,
                                                        enum doubt kind, const char *format, ...)
{
    char *reason = judgement->reasons[kind];
    if (*reason)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, REASON_SIZE, format, arguments);
    va_end(arguments);
    text_clean(reason, REASON_SIZE, reason, SIZE_MAX);
}

/* `first` is the first file that the rule took values from. */
static void examine(struct judgement *judgement, const struct evidence *evidence,
                    const struct evidence *first)
{
    const char *incompleteness = evidence_incompleteness(evidence), *loss = evidence_loss(evidence);
    char reason[REASON_SIZE];
    if (incompleteness)
        doubt(judgement, DOUBT_INCOMPLETE, "%s is incomplete: %s", evidence->file_name,
              incompleteness);
    if (loss)
        doubt(judgement, DOUBT_LOSSY, "%s lost data: %s", evidence->file_name, loss);
    if (evidence_gpus_differ(first, evidence, reason))
        doubt(judgement, DOUBT_OTHER_GPU, "%s", reason);
    if (evidence_mixes_simulation(first, evidence, reason))
        doubt(judgement, DOUBT_SIMULATED, "%s", reason);
}

/* The rule's kernel, region or call. Letter case counts only where it tells two of them apart. */
static const char *find_name(struct judgement *judgement, const struct evidence *evidence)
{
    const struct rule *rule = &judgement->rule;
    const char *similar = NULL;
    bool is_ambiguous = false;
    ARRAY_FOREACH (row, &evidence->run.rows) {
        if (strcmp(row->name, rule->name) == 0)
            return row->name;
        if (strcasecmp(row->name, rule->name) == 0) {
            is_ambiguous |= similar && strcmp(similar, row->name) != 0;
            similar = row->name;
        }
    }
    if (similar && !is_ambiguous)
        return similar;
    struct suggestions suggestions = {.wrong = rule->name};
    ARRAY_FOREACH (row, &evidence->run.rows)
        suggestions_offer(&suggestions, row->name);
    doubt(judgement, DOUBT_MISSING_METRIC, "%s has no %s '%.200s'%s", evidence->file_name,
          rule->scope, rule->name, suggestions_text(&suggestions));
    return NULL;
}

static ptrdiff_t find_metric(struct judgement *judgement, const struct evidence *evidence)
{
    const struct result *result = &evidence->run.result;
    const char *metric = judgement->rule.metric;
    ptrdiff_t found = column_find(result->columns, result->column_count, metric);
    if (found < 0) {
        struct suggestions suggestions = {.wrong = metric};
        for (size_t i = 0; i < result->column_count; i++)
            suggestions_offer(&suggestions, result->columns[i].name);
        doubt(judgement, DOUBT_MISSING_METRIC, "%s has no metric %s%s", evidence->file_name, metric,
              suggestions_text(&suggestions));
        return -1;
    }
    const struct column *column = &result->columns[found];
    if (!judgement->column) {
        judgement->column = column;
        TEXT_SET(judgement->rule.metric, column->name);
    }
    if (!isnan(column_factor(column, judgement->column)))
        return found;
    doubt(judgement, DOUBT_MISSING_METRIC, "%s has %s in %s, not in %s", evidence->file_name,
          metric, column->unit, judgement->column->unit);
    return -1;
}

static void take_values(struct judgement *judgement, const struct evidence *evidence,
                        struct moments *moments)
{
    const struct rule *rule = &judgement->rule;
    ptrdiff_t column = find_metric(judgement, evidence);
    const char *name = rule->scope ? find_name(judgement, evidence) : NULL;
    if (column < 0 || (rule->scope && !name))
        return;
    double factor = column_factor(&evidence->run.result.columns[column], judgement->column);
    size_t rows = 0;
    ARRAY_FOREACH (row, &evidence->run.rows) {
        if (name && strcmp(row->name, name) != 0)
            continue;
        rows++;
        if (evidence_row_is_empty(evidence, row))
            doubt(judgement, DOUBT_NO_SAMPLES, "%s has no samples", evidence->file_name);
        else if (!value_known(row->values[column]))
            doubt(judgement, DOUBT_MISSING_METRIC, "%s is unknown in %s", rule->metric,
                  evidence->file_name);
        else
            moments_add(moments, factor * value_as_real(row->values[column]));
    }
    if (rows < evidence->repeats)
        doubt(judgement, name ? DOUBT_MISSING_METRIC : DOUBT_NO_SAMPLES,
              "%s has a value for only %zu of its %zu runs", evidence->file_name, rows,
              evidence->repeats);
}

static struct moments gather(struct judgement *judgement, const evidence_list *side,
                             const char *side_name, const struct evidence **first)
{
    enum grouping by = rule_grouping(&judgement->rule);
    struct moments moments = {0};
    bool has_grouping = false;
    ARRAY_FOREACH (evidence, side) {
        if (evidence->run.result.by != by)
            continue;
        has_grouping = true;
        if (evidence->run.rows.count == 0) {
            doubt(judgement, DOUBT_NO_SAMPLES, "%s: %s", evidence->file_name,
                  *evidence->no_data ? evidence->no_data : "it has no rows");
            continue;
        }
        *first = *first ? *first : evidence;
        examine(judgement, evidence, *first);
        take_values(judgement, evidence, &moments);
    }
    if (!has_grouping)
        doubt(judgement, DOUBT_MISSING_METRIC,
              "no %s has rows by %s; give a recording, or JSON made with --by %s", side_name,
              grouping_names[by], grouping_names[by]);
    return moments;
}

static bool is_stopped(const struct gate *gate, const struct judgement *judgement)
{
    for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++)
        if (*judgement->reasons[kind] && !gate->allows[kind])
            return true;
    return false;
}

static enum outcome try_against_baseline(struct judgement *judgement, struct limit limit)
{
    struct trial trial =
        trial_judge(judgement->rule.relation, limit, judgement->baseline, judgement->current);
    judgement->p_value = value_real(trial.p_value);
    judgement->runs_needed = trial.runs_needed;
    if (trial.decision != DECISION_TOO_NOISY)
        return trial.decision == DECISION_HOLDS ? OUTCOME_PASS : OUTCOME_FAIL;
    if (trial.runs_needed)
        doubt(judgement, DOUBT_NOISY, "too noisy to tell; about %zu runs a side would do",
              trial.runs_needed);
    else
        doubt(judgement, DOUBT_NOISY,
              "too noisy to tell with any number of runs; widen the tolerance");
    return OUTCOME_SKIPPED;
}

static enum outcome decide(const struct gate *gate, struct judgement *judgement, struct limit limit)
{
    const struct rule *rule = &judgement->rule;
    if (rule->has_baseline && judgement->baseline.count == 0)
        return OUTCOME_SKIPPED;
    double bound = limit.scale * judgement->baseline.mean + limit.offset;
    judgement->limit = value_real(bound);
    if (judgement->current.count == 0 || is_stopped(gate, judgement))
        return OUTCOME_SKIPPED;
    if (rule->has_baseline)
        return try_against_baseline(judgement, limit);
    return relation_holds(rule->relation, judgement->current.mean, bound) ? OUTCOME_PASS
                                                                          : OUTCOME_FAIL;
}

static bool judge(const struct gate *gate, struct judgement *judgement, struct error *error)
{
    const struct evidence *first = NULL;
    judgement->current = gather(judgement, &gate->runs, "run", &first);
    if (judgement->rule.has_baseline)
        judgement->baseline = gather(judgement, &gate->baselines, "baseline", &first);
    if (judgement->column) {
        struct limit limit;
        if (!rule_limit(&judgement->rule, judgement->column, &limit, error))
            return false;
        judgement->outcome = decide(gate, judgement, limit);
    }
    if (is_stopped(gate, judgement))
        judgement->outcome = OUTCOME_UNJUDGED;
    return true;
}

bool gate_judge(struct gate *gate, struct error *error)
{
    ARRAY_FOREACH (listed, &gate->rules) {
        struct judgement *judgement = array_append(&gate->judgements);
        if (!judgement)
            return fail_no_memory(error);
        judgement->rule = listed->rule;
        if (!judge(gate, judgement, error))
            return fail_within(error, "%s", listed->origin);
        gate->counts[judgement->outcome]++;
        gate->outcome = MAX(gate->outcome, judgement->outcome);
    }
    return true;
}

void gate_free(struct gate *gate)
{
    array_free(&gate->rules);
    evidence_list_free(&gate->runs);
    evidence_list_free(&gate->baselines);
    array_free(&gate->judgements);
}
