#include "gpuprof/capture/trigger.h"

#include "analysis/plan.h"

bool option_trigger(const char *text, void *field, struct error *error)
{
    struct rule *rule = field;
    if (!rule_parse(rule, text, strlen(text), error))
        return false;
    return (rule->by == BY_TOTAL && !rule->has_baseline) ||
           fail_input(error, "a trigger has no scope and no baseline; compare one of the GPU's "
                             "metrics with a number, as in 'GpuUtilization > 90'");
}

static bool test_window(struct row_sink *sink, const struct result *result, const struct row *row,
                        struct error *error)
{
    struct trigger *trigger = CONTAINER_OF(sink, struct trigger, windows);
    enum rule_truth truth;
    if (!rule_test(trigger->rule, row->table, row->values, &truth, error))
        return false;
    if (truth == RULE_HOLDS && !trigger->fired) {
        trigger->fired = true;
        trigger->fired_ns = result->zero_ns + row->end_ns;
    }
    return true;
}

static bool check_rule(const struct rule *rule, const struct recording_header *header,
                       const struct analysis_options *options, struct error *error)
{
    struct plan plan = {0};
    enum rule_truth truth;
    bool fits = plan_make(&plan, header, options, (struct sink_wants){0}, error) &&
                (!plan.reads_twice ||
                 fail_input(error, "no GPU is sampled, so there is nothing to test")) &&
                rule_test(rule, row_maker_table(plan.rows), NULL, &truth, error);
    plan_free(&plan);
    return fits || fail_within(error, "--trigger");
}

bool trigger_open(struct trigger *trigger, const struct rule *rule,
                  const struct recording_header *header, int64_t window_ns, struct error *error)
{
    *trigger = (struct trigger){.rule = rule, .windows.row = test_window};
    const struct analysis_options options = {.interval_ns = window_ns};
    return check_rule(rule, header, &options, error) &&
           (trigger->analysis = analysis_new(&options, &trigger->windows, error));
}

void trigger_close(struct trigger *trigger)
{
    analysis_free(trigger->analysis);
}
