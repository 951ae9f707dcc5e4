#include "gpuprof/capture/trigger.h"

bool option_trigger(const char *text, void *field, struct error *error)
{
    struct rule *rule = field;
    if (!rule_parse(rule, text, strlen(text), error))
        return false;
    return (!rule->scope && !rule->has_baseline) ||
           fail_input(error, "a trigger has no scope and no baseline; compare one of the GPU's "
                             "metrics with a number, as in 'GpuUtilization > 90'");
}

static bool test_values(const struct trigger *trigger, const struct value *values,
                        enum rule_truth *truth, struct error *error)
{
    const struct result *result = analysis_result(trigger->analysis);
    struct metrics_view metrics = {result->columns, values, result->column_count};
    return rule_test(trigger->rule, metrics, truth, error) || fail_within(error, "--trigger");
}

static bool test_window(struct row_sink *sink, const struct result *result, const struct row *row,
                        struct error *error)
{
    struct trigger *trigger = CONTAINER_OF(sink, struct trigger, windows);
    enum rule_truth truth;
    if (!test_values(trigger, row->values, &truth, error))
        return false;
    if (truth == RULE_HOLDS && !trigger->fired) {
        trigger->fired = true;
        trigger->fired_ns = result->zero_ns + row->end_ns;
    }
    return true;
}

static bool pass_by(struct row_sink *sink, const struct result *result, struct error *error)
{
    (void)sink, (void)result, (void)error;
    return true;
}

bool trigger_open(struct trigger *trigger, const struct rule *rule, int64_t window_ns,
                  struct error *error)
{
    *trigger = (struct trigger){.rule = rule,
                                .windows = {.begin = pass_by, .row = test_window, .end = pass_by}};
    const struct analysis_options options = {.interval_ns = window_ns};
    trigger->analysis = analysis_new(&options, &trigger->windows, error);
    return trigger->analysis != NULL;
}

bool trigger_knows_metrics(const struct trigger *trigger)
{
    return analysis_result(trigger->analysis)->column_count > 0;
}

bool trigger_check(const struct trigger *trigger, struct error *error)
{
    struct value *unknowns =
        calloc(analysis_result(trigger->analysis)->column_count, sizeof *unknowns);
    enum rule_truth truth;
    bool fits = unknowns ? test_values(trigger, unknowns, &truth, error) : fail_no_memory(error);
    free(unknowns);
    return fits;
}

void trigger_close(struct trigger *trigger)
{
    analysis_free(trigger->analysis);
}
