/*
 * What the GPU is doing, as a function of time. A workload is a lap of phases that repeats for
 * ever; within a phase every signal grows at a steady rate. OA reports, fdinfo, sysfs, the PMU and
 * the true totals all read these same signals, and so agree. Time is in ticks of the OA clock.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum signal {
    SIGNAL_ZERO,
    SIGNAL_TICKS,
    SIGNAL_CLOCKS,
    SIGNAL_BUSY, /* clocks */
    /* Clocks, summed over the EUs. */
    SIGNAL_EU_ACTIVE,
    SIGNAL_EU_STALL,
    SIGNAL_FPU0,
    SIGNAL_FPU1,
    SIGNAL_FPU_BOTH,
    SIGNAL_SEND,
    SIGNAL_OCCUPANCY, /* clocks summed over the loaded threads, in eights */
    SIGNAL_SAMPLER_BUSY,
    SIGNAL_SAMPLERS_BUSY, /* the same, summed over the cores */
    SIGNAL_SAMPLER_BOTTLENECK,
    SIGNAL_VS_THREADS,
    SIGNAL_PS_THREADS,
    SIGNAL_CS_THREADS,
    SIGNAL_PIXEL_QUADS,
    SIGNAL_TEXEL_QUADS,
    SIGNAL_SLM_READS, /* of 64 bytes */
    SIGNAL_SLM_WRITES,
    SIGNAL_SHADER_ACCESSES,
    SIGNAL_MEMORY_READS, /* of MEMORY_LINE_BYTES */
    SIGNAL_MEMORY_WRITES,
    /* Ticks for which the first engine of a class has work. */
    SIGNAL_RENDER_TICKS,
    SIGNAL_COPY_TICKS,
    SIGNAL_VIDEO_TICKS,
    SIGNAL_MEDIA_CLOCKS,
    SIGNAL_VIDEO_BUSY, /* media clocks */
    SIGNAL_MEDIA_READS,
    SIGNAL_MEDIA_WRITES,
    SIGNAL_MICROJOULES,
    SIGNAL_COUNT
};

enum {
    MEMORY_LINE_BYTES = 128,
    RATE_FRACTION_BITS = 16,
    MAX_PHASES = 1024,
    MAX_CONTEXTS = 63,
    NO_CONTEXT = MAX_CONTEXTS, /* the GPU is idle */
};

struct phase {
    uint64_t start, end; /* within the lap */
    uint32_t context, mhz, millidegrees;
    uint64_t before[SIGNAL_COUNT]; /* what the lap's earlier phases add up to */
    uint64_t rate[SIGNAL_COUNT];   /* each tick, in fixed point */
};

struct workload {
    uint32_t phase_count, context_count;
    bool switches; /* every phase has another context than the one before; else none has */
    bool idle, throttled, plays_video;
    uint64_t lap[SIGNAL_COUNT];
    struct phase phases[MAX_PHASES];
};

struct moment {
    uint64_t laps, ticks_into_phase;
    const struct phase *phase;
};

struct moment workload_at(const struct workload *workload, uint64_t tick);

/* Quicker than workload_at for a short step. */
struct moment workload_after(const struct workload *workload, struct moment moment, uint64_t ticks);

static inline uint64_t workload_signal(const struct workload *workload, struct moment moment,
                                       enum signal signal)
{
    return moment.laps * workload->lap[signal] + moment.phase->before[signal] +
           (moment.ticks_into_phase * moment.phase->rate[signal] >> RATE_FRACTION_BITS);
}

void workload_signals(const struct workload *workload, struct moment moment,
                      uint64_t signals[restrict SIGNAL_COUNT]);

/* Ticks up to `tick` for which one context, or all of them, kept an engine class busy. */
uint64_t workload_context_ticks(const struct workload *workload, unsigned context, unsigned engine,
                                uint64_t tick);
uint64_t workload_engine_ticks(const struct workload *workload, unsigned engine, uint64_t tick);

/* The last context also has the work on the video and copy engines. */
static inline unsigned workload_last_context(const struct workload *workload)
{
    return workload->context_count - 1;
}
