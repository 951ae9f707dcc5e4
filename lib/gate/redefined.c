#include "gate/redefined.h"

#include <stdio.h>

#include "rows/gpu_work.h"

/* By which the busy cycles may exceed the busy time, since they come from different counters. */
#define STEADY_RATIO 1.03

static const struct {
    const char *metric;
    const char *driver; /* NULL for any */
    bool is_same_on_a_steady_clock;
} redefined[] = {
    {"GpuBusyTime", NULL, true},
    {"GpuBusy", "nvidia", true},
    {"XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION", NULL, false},
    {"COLOR_PIPE_CACHE_LATENCY2_STALL", NULL, false},
};

/* A clock that slows in idle makes the share of busy cycles exceed that of busy time. */
static bool shows_a_steady_clock(const struct evidence *evidence, const struct row *row)
{
    double by_cycles = row_metric_ns(row, "GpuBusy");
    double by_time = row_metric_ns(row, "GpuBusyTime");
    if (evidence->has_first_definitions) {
        by_cycles = fmax(by_cycles, by_time);
        by_time = row_engine_busy_ns(row);
    }
    return by_cycles <= STEADY_RATIO * by_time;
}

void definitions_meet(struct definitions_met *met, const struct evidence *evidence,
                      const struct row *row)
{
    __typeof__(met->first) *kind = evidence->has_first_definitions ? &met->first : &met->current;
    kind->evidence = evidence;
    kind->clock_may_have_varied |= !shows_a_steady_clock(evidence, row);
}

static bool is_redefined(const struct definitions_met *met, const char *metric)
{
    bool is_steady = !met->first.clock_may_have_varied || !met->current.clock_may_have_varied;
    const char *driver = met->first.evidence->run.result.gpu.driver;
    for (size_t i = 0; i < LENGTH(redefined); i++)
        if (strcmp(redefined[i].metric, metric) == 0 &&
            (!redefined[i].driver || strcmp(redefined[i].driver, driver) == 0))
            return !(is_steady && redefined[i].is_same_on_a_steady_clock);
    return false;
}

bool definitions_differ(const struct definitions_met *met, const struct column *column,
                        char reason[REASON_SIZE])
{
    if (!met->first.evidence || !met->current.evidence || !is_redefined(met, column->name))
        return false;
    snprintf(reason, REASON_SIZE,
             "%s is from an earlier gpuprof, whose %s differs for the same work; measure it again, "
             "or give its recording",
             met->first.evidence->file_name, column->name);
    return true;
}
