#include "sim/model/workload.h"

#include "sim/model/chip.h"

struct moment workload_at(const struct workload *workload, uint64_t tick)
{
    uint64_t lap_ticks = workload->lap[SIGNAL_TICKS];
    uint64_t within = tick % lap_ticks;
    const struct phase *phase = workload->phases;
    for (uint32_t count = workload->phase_count; count > 1; count -= count / 2)
        if (phase[count / 2].start <= within)
            phase += count / 2;
    return (struct moment){tick / lap_ticks, within - phase->start, phase};
}

struct moment workload_after(const struct workload *workload, struct moment moment, uint64_t ticks)
{
    moment.ticks_into_phase += ticks;
    uint64_t within = moment.phase->start + moment.ticks_into_phase;
    return within < moment.phase->end
               ? moment
               : workload_at(workload, moment.laps * workload->lap[SIGNAL_TICKS] + within);
}

void workload_signals(const struct workload *workload, struct moment moment,
                      uint64_t signals[restrict SIGNAL_COUNT])
{
    for (enum signal signal = 0; signal < SIGNAL_COUNT; signal++)
        signals[signal] = workload_signal(workload, moment, signal);
}

uint64_t workload_engine_ticks(const struct workload *workload, unsigned engine, uint64_t tick)
{
    static const enum signal signals[SIM_ENGINE_COUNT] = {
        [SIM_RENDER] = SIGNAL_RENDER_TICKS,
        [SIM_COPY] = SIGNAL_COPY_TICKS,
        [SIM_VIDEO] = SIGNAL_VIDEO_TICKS,
    };
    return workload_signal(workload, workload_at(workload, tick), signals[engine]);
}

uint64_t workload_context_ticks(const struct workload *workload, unsigned context, unsigned engine,
                                uint64_t tick)
{
    if (engine != SIM_RENDER)
        return context == workload_last_context(workload)
                   ? workload_engine_ticks(workload, engine, tick)
                   : 0;
    struct moment now = workload_at(workload, tick);
    uint64_t ticks = now.phase->context == context ? now.ticks_into_phase : 0;
    /* Each frame gives its phases to the contexts in the same order. */
    uint32_t frame = workload->phases[workload->phase_count - 1].context == NO_CONTEXT
                         ? workload->context_count + 1
                         : workload->context_count;
    for (uint32_t i = context; !workload->idle && i < workload->phase_count; i += frame) {
        const struct phase *phase = &workload->phases[i];
        ticks += (phase->end - phase->start) * (now.laps + (phase < now.phase));
    }
    return ticks;
}
