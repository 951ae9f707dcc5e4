#include "gpuprof/capture/trigger.h"

#include "analysis/frames/log.h"
#include "analysis/plan.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"
#include "gpuprof/capture/tracers.h"

#define DEFAULT_WINDOW_NS (100 * NS_PER_MS)
/* By this long after its end, the spans of a window have come. */
#define SPAN_DELAY_NS (100 * NS_PER_MS)

static bool test_values(void *context, const struct table *table, const struct value *values,
                        int64_t end_ns, struct error *error)
{
    struct trigger *trigger = context;
    enum rule_truth truth;
    if (!rule_test(trigger->rule, table, values, &truth, error))
        return false;
    if (truth == RULE_HOLDS && !trigger->has_fired) {
        trigger->has_fired = true;
        trigger->fired_ns = end_ns;
    }
    return true;
}

static bool test_window(struct row_sink *sink, const struct result *result, const struct row *row,
                        struct error *error)
{
    return test_values(CONTAINER_OF(sink, struct trigger, windows), row->table, row->values,
                       result->zero_ns + row->end_ns, error);
}

static bool watch_gpu(struct trigger *trigger, int64_t window_ns,
                      const struct recording_header *header, struct error *error)
{
    int64_t period_ns = header->streams->period_ns;
    const struct analysis_options options = {
        .interval_ns = window_ns ? window_ns : MAX(DEFAULT_WINDOW_NS, period_ns)};
    if (options.interval_ns < period_ns)
        return fail_input(error, "--interval is shorter than the period of %s; give a longer one",
                          quantity_duration(period_ns).text);
    struct plan plan = {0};
    bool fits = plan_make(&plan, header, &options, (struct sink_wants){0}, true, error) &&
                (!plan.reads_again ||
                 fail_input(error, "no GPU is sampled, so there is nothing to test")) &&
                test_values(trigger, row_maker_table(plan.rows), NULL, 0, error);
    plan_free(&plan);
    trigger->windows.row = test_window;
    return (fits || fail_within(error, "--trigger")) &&
           (trigger->of_gpu = analysis_new(&options, &trigger->windows, error));
}

static bool check_metric(const struct rule *rule, const struct table *table, struct error *error)
{
    char names[256] = "";
    for (size_t i = 0; i < table->column_count; i++)
        text_append(names, sizeof names, "%s%s", i ? ", " : "", table->columns[i].name);
    return table_find(table, rule->metric) >= 0 ||
           fail_input(error, "'%s' is not known while the program runs; choose from %s",
                      rule->metric, names);
}

/* A window of the usual length has too few frames for these, so they would never be known. */
static size_t frames_needed(const struct rule *rule)
{
    ptrdiff_t metric =
        rule->by == BY_TOTAL ? column_find(frame_metrics, FRAME_METRIC_COUNT, rule->metric) : -1;
    return metric == FRAMES_P99_TIME || metric == FRAMES_LOW_RATE ? FRAMES_FOR_A_PERCENT : 0;
}

static bool watch_program(struct trigger *trigger, int64_t window_ns,
                          const struct recording_header *header, struct error *error)
{
    const struct rule *rule = trigger->rule;
    const struct grouping_facts *grouping = &groupings[rule->by == BY_TOTAL ? BY_FRAME : rule->by];
    char flags[128];
    if (!*header->command)
        return fail_input(error, "%ss are those of a command; add -- COMMAND", grouping->noun);
    if (tracing_lacks(header->traced_kinds, grouping->span_kinds, flags, sizeof flags))
        return fail_input(error, "it needs a trace of the %ss; add %s", grouping->noun, flags);
    trigger->of_program = span_watch_new(&(struct span_watch_request){
        rule->by, rule->name, window_ns ? window_ns : DEFAULT_WINDOW_NS, test_values, trigger,
        frames_needed(rule)});
    if (!trigger->of_program)
        return fail_no_memory(error);
    const struct table *table = span_watch_table(trigger->of_program);
    return check_metric(rule, table, error) && test_values(trigger, table, NULL, 0, error);
}

bool trigger_arm(struct trigger *trigger, const struct rule *rule, int64_t window_ns,
                 const struct recording_header *header, struct error *error)
{
    trigger->rule = rule;
    if (rule->by == BY_TOTAL && column_find(frame_metrics, FRAME_METRIC_COUNT, rule->metric) < 0)
        return watch_gpu(trigger, window_ns, header, error);
    return watch_program(trigger, window_ns, header, error) || fail_within(error, "--trigger");
}

bool trigger_feed(struct trigger *trigger, const void *bytes, size_t size, struct error *error)
{
    if (!trigger->rule || trigger->has_fired)
        return true;
    struct record_sink *sink =
        trigger->of_gpu ? analysis_sink(trigger->of_gpu) : span_watch_sink(trigger->of_program);
    return sink->write(sink, bytes, size, error);
}

bool trigger_tick(struct trigger *trigger, bool is_last, struct error *error)
{
    return !trigger->of_program ||
           span_watch_reach(trigger->of_program,
                            is_last ? INT64_MAX : clock_now_ns() - SPAN_DELAY_NS, error);
}

void trigger_free(struct trigger *trigger)
{
    analysis_free(trigger->of_gpu);
    span_watch_free(trigger->of_program);
}
