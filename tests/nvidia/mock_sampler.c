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

struct pm_sampler {
    unsigned long bus;
    const struct name_list *names;
    int64_t period_ns, zero_ns, first, end;
};

/* By bus. */
static const struct pm_sampler *holders[256];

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

static struct pm_sampler *attach(const char *address, struct refusal *refusal)
{
    static const char *const faults[] = {
        [REFUSAL_OTHER] = "broken", [REFUSAL_DENIED] = "denied",   [REFUSAL_HELD] = "held",
        [REFUSAL_TOO_OLD] = "old",  [REFUSAL_UNSUPPORTED] = "mig", [REFUSAL_HIDDEN] = "hidden"};
    mock_inject("CUDA_INJECTION64_PATH");
    snprintf(refusal->detail, sizeof refusal->detail, "mock at %s", address);
    for (refusal->cause = 0; refusal->cause < LENGTH(faults); refusal->cause++)
        if (has_fault(faults[refusal->cause]))
            return NULL;
    struct pm_sampler *self = calloc(1, sizeof *self);
    if (self)
        self->bus = strtoul(strchr(address, ':') + 1, NULL, 16);
    return self;
}

static size_t count_passes(const struct pm_sampler *self, const struct name_list *list)
{
    (void)self;
    for (size_t i = 0; i < list->count; i++)
        if (!rate_of(list->names[i]))
            return 0;
    return has_fault("crowded") && list->count > 3 ? 2 : 1;
}

static bool configure(struct pm_sampler *self, const struct name_list *list, int64_t wanted_ns,
                      struct refusal *refusal)
{
    (void)refusal;
    self->names = list;
    self->period_ns = wanted_ns;
    return true;
}

static bool hold(struct pm_sampler *self, bool is_turn, struct refusal *refusal)
{
    (void)is_turn;
    *refusal = (struct refusal){REFUSAL_HELD, "mock: by another sampler"};
    if (holders[self->bus])
        return false;
    holders[self->bus] = self;
    return true;
}

static bool check_held(const struct pm_sampler *self, struct refusal *refusal)
{
    *refusal = (struct refusal){REFUSAL_OTHER, "mock"};
    return holders[self->bus] == self;
}

static bool start(struct pm_sampler *self, struct refusal *refusal)
{
    self->zero_ns = clock_read_ns(CLOCK_REALTIME);
    self->first = self->end = 0;
    return check_held(self, refusal);
}

static bool fetch(struct pm_sampler *self, struct pm_batch *batch, struct refusal *refusal)
{
    int64_t due =
        has_fault("silent") ? 0 : (clock_read_ns(CLOCK_REALTIME) - self->zero_ns) / self->period_ns;
    bool is_at_fault = self->end == FAULTY_FROM;
    *batch = (struct pm_batch){.overflowed = is_at_fault && has_fault("overflow")};
    self->first = self->end =
        is_at_fault && (batch->overflowed || has_fault("gap")) ? FAULTY_UNTIL : self->end;
    if (!batch->overflowed)
        self->end = MAX(self->first, self->first < FAULTY_FROM ? MIN(due, FAULTY_FROM) : due);
    batch->count = (size_t)(self->end - self->first);
    batch->has_more = self->end < due;
    return check_held(self, refusal) && !(is_at_fault && has_fault("vanish"));
}

static bool read_sample(const struct pm_sampler *self, size_t index, struct pm_sample *sample,
                        struct refusal *refusal)
{
    (void)refusal;
    int64_t number = self->first + (int64_t)index;
    bool is_faulty = number >= FAULTY_FROM && number < FAULTY_UNTIL;
    sample->start_ns =
        self->zero_ns + number * self->period_ns + (is_faulty && has_fault("retied") ? 300 : 0);
    sample->end_ns = sample->start_ns + self->period_ns;
    for (size_t i = 0; i < self->names->count; i++) {
        double rate = *rate_of(self->names->names[i]);
        sample->values[i] = isnan(rate) ? 0.25 : rate * (double)self->period_ns;
    }
    if (number == 0) { /* it reaches back to before the start */
        sample->start_ns -= NS_PER_S;
        sample->values[0] *= 1000;
    }
    if (number == FAULTY_FROM && has_fault("nan"))
        sample->values[0] = NAN;
    if (has_fault("undated") && (is_faulty || number == FAULTY_UNTIL)) {
        sample->start_ns = self->zero_ns - NS_PER_S;
        sample->end_ns = is_faulty ? sample->start_ns : sample->end_ns;
    }
    return true;
}

static void let_go(struct pm_sampler *self)
{
    if (holders[self->bus] == self)
        holders[self->bus] = NULL;
}

static void release(struct pm_sampler *self)
{
    let_go(self);
    free(self);
}

__attribute__((visibility("default"))) const struct sampler_module gpuprof_sampler_2 = {
    attach, count_passes, configure, hold, start, fetch, read_sample, let_go, release,
};
