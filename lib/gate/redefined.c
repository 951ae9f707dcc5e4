#include "gate/redefined.h"

#include <stdio.h>

#include "rows/gpu_work.h"

/* By which the busy cycles may exceed the busy time, since they come from different counters. */
#define STEADY_RATIO 1.03

enum extent { ALWAYS, ON_A_VARYING_CLOCK, WHEN_TRACED, IN_ROWS_OF_SPANS };

static const char *const causes[] = {
    [ALWAYS] = "",
    [ON_A_VARYING_CLOCK] = "",
    [WHEN_TRACED] = ", as under --cuda it included CUPTI's own instructions",
    [IN_ROWS_OF_SPANS] = ", as it shared each sample among kernels and regions by their time",
};

static const struct redefinition {
    unsigned int since;
    const char *metric; /* NULL for all that are device-wide */
    const char *driver; /* NULL for any */
    enum extent extent;
} redefinitions[] = {
    {DEFINITIONS_OF_ATTRIBUTION, NULL, NULL, IN_ROWS_OF_SPANS},
    {DEFINITIONS_OF_ATTRIBUTION, "InstructionsExecuted", "nvidia", WHEN_TRACED},
    {DEFINITIONS_OF_ATTRIBUTION, "Ipc", "nvidia", WHEN_TRACED},
    {DEFINITIONS_OF_BUSY_TIME, "GpuBusyTime", NULL, ON_A_VARYING_CLOCK},
    {DEFINITIONS_OF_BUSY_TIME, "GpuBusy", "nvidia", ON_A_VARYING_CLOCK},
    {DEFINITIONS_OF_BUSY_TIME, "XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION", NULL, ALWAYS},
    {DEFINITIONS_OF_BUSY_TIME, "COLOR_PIPE_CACHE_LATENCY2_STALL", NULL, ALWAYS},
};

/* A clock that slows in idle makes the share of busy cycles exceed that of busy time. */
static bool shows_a_steady_clock(const struct evidence *evidence, const struct row *row)
{
    double by_cycles = row_metric_ns(row, "GpuBusy");
    double by_time = row_metric_ns(row, "GpuBusyTime");
    if (evidence->definitions < DEFINITIONS_OF_BUSY_TIME) {
        by_cycles = fmax(by_cycles, by_time);
        by_time = row_engine_busy_ns(row);
    }
    return by_cycles <= STEADY_RATIO * by_time;
}

/* A run that traced nothing has no count of kernels, but neither may one that was made with -c. */
static bool shows_no_tracing(const struct row *row)
{
    if (table_find(row->table, "Kernels") >= 0)
        return !(value_as_real(row_value(row, "Kernels")) > 0);
    return table_find(row->table, "GpuTime") >= 0 && table_find(row->table, "SmActive") >= 0;
}

static void merge(struct rows_met *into, struct rows_met more)
{
    into->evidence = more.evidence ? more.evidence : into->evidence;
    into->clock_may_have_varied |= more.clock_may_have_varied;
    into->may_have_traced_kernels |= more.may_have_traced_kernels;
}

void definitions_meet(struct definitions_met *met, const struct evidence *evidence,
                      const struct row *row)
{
    merge(
        &met->by_number[evidence->definitions],
        (struct rows_met){evidence, !shows_a_steady_clock(evidence, row), !shows_no_tracing(row)});
}

/* The evidence from before the change, if it is to be compared with some from after. */
static const struct evidence *find_outdated(const struct definitions_met *met,
                                            const struct redefinition *change,
                                            const struct column *column)
{
    struct rows_met before = {0}, after = {0};
    for (size_t number = 0; number < LENGTH(met->by_number); number++)
        merge(number < change->since ? &before : &after, met->by_number[number]);
    if (!before.evidence || !after.evidence)
        return NULL;
    const struct result *result = &before.evidence->run.result;
    enum grouping by = result->table->by;
    const bool differs[] = {
        [ALWAYS] = true,
        [ON_A_VARYING_CLOCK] = before.clock_may_have_varied && after.clock_may_have_varied,
        [WHEN_TRACED] = before.may_have_traced_kernels,
        [IN_ROWS_OF_SPANS] = grouping_is_by_span(by) && !groupings[by].lacks_counters,
    };
    bool is_named = change->metric ? strcmp(change->metric, column->name) == 0
                                   : metric_is_device_wide(result, column);
    bool is_of_driver = !change->driver || strcmp(change->driver, result->gpu.driver) == 0;
    return is_named && is_of_driver && differs[change->extent] ? before.evidence : NULL;
}

bool definitions_differ(const struct definitions_met *met, const struct column *column,
                        char reason[REASON_SIZE])
{
    for (size_t i = 0; i < LENGTH(redefinitions); i++) {
        const struct evidence *outdated = find_outdated(met, &redefinitions[i], column);
        if (!outdated)
            continue;
        const char *metric = redefinitions[i].metric;
        snprintf(
            reason, REASON_SIZE,
            "%s is from an earlier gpuprof, whose %s %s for the same work%s; measure it again, "
            "or give its recording",
            outdated->file_name, metric ? metric : "counters", metric ? "differs" : "differ",
            causes[redefinitions[i].extent]);
        return true;
    }
    return false;
}
