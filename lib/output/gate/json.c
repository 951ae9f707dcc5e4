/* check, diff and a trend, as the files of those names in schema/ describe them. */
#include "output/gate/formats.h"
#include "output/gate/wording.h"
#include "output/json/parts.h"

static struct json_object *json_of_evidence(const struct evidence *evidence)
{
    const struct result *result = &evidence->run.result;
    struct json_object *object = json_object_new_object();
    json_put(object, "file", json_object_new_string(evidence->file_name));
    json_put(object, "device", json_of_device(&result->gpu));
    json_put(object, "provenance", json_of_provenance(result));
    json_put(object, "set", json_text_or_null(result->set));
    json_put(object, "by", json_object_new_string(groupings[result->table->by].name));
    json_put(object, "runs", json_object_new_uint64(evidence->repeats));
    json_put(object, "warnings", json_of_warnings(&result->warnings));
    return object;
}

static struct json_object *json_of_side(const evidence_list *side)
{
    struct json_object *array = json_object_new_array();
    ARRAY_FOREACH (evidence, side)
        json_push(array, json_of_evidence(evidence));
    return array;
}

static struct json_object *json_of_moments(struct moments moments)
{
    if (moments.count == 0)
        return NULL;
    struct json_object *object = json_object_new_object();
    json_put(object, "mean", json_from_value(value_real(moments.mean)));
    json_put(object, "stddev", json_from_value(value_real(moments_deviation(moments))));
    json_put(object, "runs", json_object_new_uint64(moments.count));
    json_put(object, "uncertainty", json_from_value(value_real(moments.uncertainty)));
    return object;
}

static struct json_object *json_of_doubt(const struct gate *gate, enum doubt kind,
                                         const char *reason)
{
    struct json_object *object = json_object_new_object();
    json_put(object, "code", json_object_new_string(doubt_names[kind]));
    json_put(object, "message", json_object_new_string(reason));
    json_put(object, "allowed", json_object_new_boolean(gate->allows[kind]));
    return object;
}

static void put_judgement(struct json_object *object, const struct gate *gate,
                          const struct judgement *judgement)
{
    json_put(object, "measured", json_of_moments(judgement->current));
    json_put(object, "baseline", json_of_moments(judgement->baseline));
    json_put(object, "limit", json_from_value(judgement->limit));
    json_put(object, "change_percent",
             json_from_value(change_percent(judgement->baseline, judgement->current)));
    json_put(object, "p_value", json_from_value(judgement->p_value));
    json_put(object, "runs_needed",
             judgement->runs_needed ? json_object_new_uint64(judgement->runs_needed) : NULL);
    struct json_object *doubts = json_put_array(object, "doubts");
    for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++)
        if (judgement->reasons[kind])
            json_push(doubts, json_of_doubt(gate, kind, judgement->reasons[kind]));
}

static struct json_object *json_of_match(const struct gate *gate, const struct judgement *match)
{
    struct json_object *object = json_object_new_object();
    json_put(object, "name", json_object_new_string(match->name));
    json_put(object, "outcome", json_object_new_string(outcome_names[match->outcome]));
    json_put(object, "gone", json_object_new_boolean(match->is_gone));
    put_judgement(object, gate, match);
    return object;
}

/* The rule itself has no figures, and the first of each kind of its matches' doubts. */
static void put_matches(struct json_object *object, const struct gate *gate,
                        const struct ruling *ruling)
{
    struct judgement all = {0};
    ARRAY_FOREACH (match, &ruling->judgements)
        for (enum doubt kind = 0; kind < DOUBT_COUNT; kind++)
            all.reasons[kind] = all.reasons[kind] ? all.reasons[kind] : match->reasons[kind];
    put_judgement(object, gate, &all);
    struct json_object *counts = json_put_object(object, "matched");
    for (size_t outcome = OUTCOME_COUNT; outcome-- > 0;)
        json_put(counts, outcome_names[outcome], json_object_new_uint64(ruling->counts[outcome]));
    struct json_object *matches = json_put_array(object, "matches");
    ARRAY_FOREACH (match, &ruling->judgements)
        if (match->outcome != OUTCOME_PASS)
            json_push(matches, json_of_match(gate, match));
}

static struct json_object *json_of_ruling(const struct gate *gate, const struct ruling *ruling)
{
    const struct rule *rule = ruling->rule;
    const struct column *column = ruling->judgements.items->column;
    struct json_object *object = json_object_new_object();
    json_put(object, "rule", json_object_new_string(rule_text(rule).text));
    json_put(object, "outcome", json_object_new_string(outcome_names[ruling->outcome]));
    json_put(object, "scope",
             json_text_or_null(rule->by == BY_TOTAL ? NULL : groupings[rule->by].name));
    json_put(object, "name", json_text_or_null(rule->name));
    json_put(object, "metric", json_object_new_string(rule->metric));
    json_put(object, "unit", json_text_or_null(column ? column->unit : NULL));
    if (ruling->is_of_matches)
        put_matches(object, gate, ruling);
    else
        put_judgement(object, gate, ruling->judgements.items);
    return object;
}

static struct json_object *document_new(const char *kind)
{
    struct json_object *document = json_object_new_object();
    json_put(document, "schema", json_object_new_string(JSON_SCHEMA_NAME));
    json_put(document, "kind", json_object_new_string(kind));
    return document;
}

bool check_write_json(FILE *out, const struct gate *gate, struct error *error)
{
    struct json_object *document = document_new("check");
    json_put(document, "outcome", json_object_new_string(outcome_names[gate->outcome]));
    struct json_object *rules = json_put_array(document, "rules");
    ARRAY_FOREACH (ruling, &gate->rulings)
        json_push(rules, json_of_ruling(gate, ruling));
    json_put(document, "measured", json_of_side(&gate->runs));
    json_put(document, "baselines", json_of_side(&gate->baselines));
    return json_write_document(out, document, error);
}

static struct json_object *json_of_subject(const char *name, const struct column *column)
{
    struct json_object *object = json_object_new_object();
    json_put(object, "name", name ? json_object_new_string(name) : NULL);
    json_put(object, "metric", json_object_new_string(column->name));
    json_put(object, "unit", json_object_new_string(column->unit));
    return object;
}

static struct json_object *json_of_change(const struct change *change)
{
    struct json_object *object = json_of_subject(change->subject->name, change->column);
    json_put(object, "old", json_of_moments(change->before));
    json_put(object, "new", json_of_moments(change->after));
    json_put(object, "change", json_from_value(change->difference));
    json_put(object, "change_percent",
             json_from_value(change_percent(change->before, change->after)));
    json_put(object, "p_value", json_from_value(change->p_value));
    json_put(object, "status", json_object_new_string(change_kind_names[change->kind]));
    return object;
}

bool diff_write_json(FILE *out, const struct comparison *comparison, struct error *error)
{
    struct json_object *document = document_new("diff");
    json_put(document, "old", json_of_evidence(comparison->before));
    json_put(document, "new", json_of_evidence(comparison->after));
    struct json_object *changes = json_put_array(document, "changes");
    ARRAY_FOREACH (change, &comparison->changes)
        json_push(changes, json_of_change(change));
    json_put(document, "warnings", json_of_warnings(&comparison->lineup->warnings));
    return json_write_document(out, document, error);
}

static struct json_object *json_of_shift(const struct shift *shift)
{
    const struct level_step *step = &shift->step;
    struct json_object *object = json_object_new_object();
    json_put(object, "kind", json_object_new_string(shift_kind_names[shift->kind]));
    json_put(object, "index", json_object_new_uint64(step->at));
    json_put(object, "old", json_of_moments(step->before));
    json_put(object, "new", json_of_moments(step->after));
    json_put(object, "change_percent", json_from_value(change_percent(step->before, step->after)));
    json_put(object, "p_value", json_from_value(value_real(step->p_value)));
    json_put(object, "doubtful", json_object_new_boolean(shift->is_doubtful));
    return object;
}

static struct json_object *json_of_history(const struct metric_history *history)
{
    struct json_object *object = json_of_subject(history->name, history->column);
    struct json_object *figures = json_put_array(object, "figures");
    ARRAY_FOREACH (figure, &history->figures)
        json_push(figures, json_of_moments(*figure));
    struct json_object *steps = json_put_array(object, "steps");
    ARRAY_FOREACH (shift, &history->shifts)
        json_push(steps, json_of_shift(shift));
    return object;
}

bool trend_write_json(FILE *out, const struct trend *trend, struct error *error)
{
    struct json_object *document = document_new("trend");
    struct json_object *files = json_put_array(document, "files");
    for (size_t run = 0; run < trend->lineup->runs.count; run++) {
        struct json_object *file = json_of_evidence(trend->lineup->runs.items[run]);
        json_put(file, "doubt", json_text_or_null(trend->circumstances.items[run].doubt));
        json_put(file, "novelty", json_text_or_null(trend->circumstances.items[run].novelty));
        json_push(files, file);
    }
    struct json_object *series = json_put_array(document, "series");
    ARRAY_FOREACH (history, &trend->histories)
        json_push(series, json_of_history(history));
    json_put(document, "warnings", json_of_warnings(&trend->lineup->warnings));
    return json_write_document(out, document, error);
}
