/*
 * A mock of the CUPTI module. Its counters run at steady rates, and $MOCK_FAULT makes it refuse or
 * misbehave in the ways that CUPTI does.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "mock_injection.h"
#include "source/nvidia/module.h"

enum { FAULTY_FROM = 10, FAULTY_UNTIL = 30 };

static const struct {
    const char *name;
    double each_ns;
} counters[] = {
    {"gpc__cycles_elapsed.avg", 1.5},
    {"gr__cycles_active.sum", 0.8},
    {"gr__cycles_elapsed.sum", 1},
    {"sm__cycles_active.sum", 90},
    {"sm__cycles_elapsed.sum", 150},
    {"sm__warps_active_realtime.sum", 2400},
    {"sm__warps_active_realtime.sum.peak_sustained_elapsed", 9600},
    {"sm__inst_executed_realtime.sum", 180},
    {"dram__bytes_read.sum", 1000},
    {"dram__bytes_write.sum", 500},
    {"dram__bytes.sum.peak_sustained_elapsed", 2000},
    {"pcie__read_bytes.sum", 0.0000005},
    {"pcie__write_bytes.sum", 0},
    {"sm__inst_executed_pipe_alu_realtime.sum", 56},
    {"sm__inst_executed_pipe_alu_realtime.sum.peak_sustained_elapsed", 100},
    {"sm__inst_executed_pipe_fma_realtime.sum", 20},
    {"sm__inst_executed_pipe_fma_realtime.sum.peak_sustained_elapsed", 100},
    {"sm__inst_executed_pipe_xu_realtime.sum", 10},
    {"sm__inst_executed_pipe_xu_realtime.sum.peak_sustained_elapsed", 100},
    {"sm__pipe_fp64_cycles_active_realtime.sum", 0},
    {"sm__pipe_fp64_cycles_active_realtime.sum.peak_sustained_elapsed", 100},
    {"lts__t_sectors.sum", 10},
    {"lts__average_t_sector_hit_rate_realtime.ratio", NAN}, /* see read_sample() */
};

static const struct name_list *names;
static int64_t period_ns, zero_ns, first, end;

static bool has_fault(const char *name)
{
    const char *fault = getenv("MOCK_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static const double *rate_of(const char *name)
{
    for (size_t i = 0; i < LENGTH(counters); i++)
        if (strcmp(counters[i].name, name) == 0)
            return &counters[i].each_ns;
    return NULL;
}

static bool attach(const char *address, struct refusal *refusal)
{
    static const char *const faults[] = {
        [REFUSAL_OTHER] = "broken", [REFUSAL_DENIED] = "denied",   [REFUSAL_HELD] = "held",
        [REFUSAL_TOO_OLD] = "old",  [REFUSAL_UNSUPPORTED] = "mig", [REFUSAL_HIDDEN] = "hidden"};
    mock_inject("CUDA_INJECTION64_PATH");
    snprintf(refusal->detail, sizeof refusal->detail, "mock at %s", address);
    for (refusal->cause = 0; refusal->cause < LENGTH(faults); refusal->cause++)
        if (has_fault(faults[refusal->cause]))
            return false;
    return true;
}

static size_t count_passes(const struct name_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (!rate_of(list->names[i]))
            return 0;
    return has_fault("crowded") && list->count > 3 ? 2 : 1;
}

static bool configure(const struct name_list *list, int64_t wanted_ns, struct refusal *refusal)
{
    (void)refusal;
    names = list;
    period_ns = wanted_ns;
    return true;
}

static bool start(struct refusal *refusal)
{
    (void)refusal;
    zero_ns = clock_read_ns(CLOCK_REALTIME);
    return true;
}

static bool fetch(struct pm_batch *batch, struct refusal *refusal)
{
    int64_t due = has_fault("silent") ? 0 : (clock_read_ns(CLOCK_REALTIME) - zero_ns) / period_ns;
    bool is_at_fault = end == FAULTY_FROM;
    *batch = (struct pm_batch){.overflowed = is_at_fault && has_fault("overflow")};
    first = end = is_at_fault && (batch->overflowed || has_fault("gap")) ? FAULTY_UNTIL : end;
    if (!batch->overflowed)
        end = MAX(first, first < FAULTY_FROM ? MIN(due, FAULTY_FROM) : due);
    batch->count = (size_t)(end - first);
    batch->has_more = end < due;
    *refusal = (struct refusal){REFUSAL_OTHER, "mock"};
    return !(is_at_fault && has_fault("vanish"));
}

static bool read_sample(size_t index, struct pm_sample *sample, struct refusal *refusal)
{
    (void)refusal;
    int64_t number = first + (int64_t)index;
    bool is_faulty = number >= FAULTY_FROM && number < FAULTY_UNTIL;
    sample->start_ns = zero_ns + number * period_ns + (is_faulty && has_fault("retied") ? 300 : 0);
    sample->end_ns = sample->start_ns + period_ns;
    for (size_t i = 0; i < names->count; i++) {
        double rate = *rate_of(names->names[i]);
        sample->values[i] = isnan(rate) ? 0.25 : rate * (double)period_ns;
    }
    if (number == 0) { /* it reaches back to before the start */
        sample->start_ns -= NS_PER_S;
        sample->values[0] *= 1000;
    }
    if (number == FAULTY_FROM && has_fault("nan"))
        sample->values[0] = NAN;
    if (has_fault("undated") && (is_faulty || number == FAULTY_UNTIL)) {
        sample->start_ns = zero_ns - NS_PER_S;
        sample->end_ns = is_faulty ? sample->start_ns : sample->end_ns;
    }
    return true;
}

static void release(void)
{
    names = NULL;
}

__attribute__((visibility("default"))) const struct sampler_module gpuprof_sampler_1 = {
    attach, count_passes, configure, start, fetch, read_sample, release,
};
