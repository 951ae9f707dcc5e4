#include "sim/launcher/schedule.h"

#include <math.h>
#include <strings.h>

#include "base/array.h"
#include "sim/model/random.h"

enum { FRAMES_PER_S = 50, MAX_FRAMES = 256, MHZ_STEP = 50 };

static const struct behaviour computing = {0.90, 0.05, 0.92, 0.00, 0.08, false};
static const struct behaviour streaming = {0.20, 0.72, 0.90, 0.00, 0.85, false};
static const struct behaviour texturing = {0.35, 0.55, 0.85, 0.94, 0.20, true};
static const struct behaviour starving = {0.22, 0.18, 0.15, 0.00, 0.05, false};
static const struct behaviour drawing = {0.62, 0.25, 0.74, 0.48, 0.30, true};

static const struct recipe recipes[] = {
    {"clients", 75, 3, 0.85, false, true, {&drawing, &computing, &streaming}},
    {"idle", 0, 0, 0, false, false, {&starving, &starving, &starving}},
    {"compute-bound", 100, 1, 1, false, false, {&computing, &computing, &computing}},
    {"memory-bound", 100, 1, 1, false, false, {&streaming, &streaming, &streaming}},
    {"sampler-bound", 100, 1, 1, false, false, {&texturing, &texturing, &texturing}},
    {"low-occupancy", 100, 1, 1, false, false, {&starving, &starving, &starving}},
    {"throttled", 100, 1, 0.3, true, false, {&computing, &computing, &computing}},
};

const struct recipe *recipe_find(const char *name)
{
    for (size_t i = 0; i < LENGTH(recipes); i++)
        if (strcasecmp(name, recipes[i].name) == 0)
            return &recipes[i];
    return NULL;
}

struct builder {
    const struct schedule *schedule;
    const struct chip *chip;
    struct workload *workload;
    uint64_t seed;
    unsigned frame, frames;
};

enum { WAVE_BUSY, WAVE_FREQUENCY, WAVE_INTENSITY, WAVE_VIDEO, WAVE_FIRST_SHARE };

/* From -1 to 1: a slow swell that joins up at the end of the lap, and some jitter. */
static double wave(const struct builder *builder, unsigned which)
{
    uint64_t shape = random_at(builder->seed, MAX_PHASES + which);
    double turns = (double)(1 + shape % 3) * builder->frame / builder->frames;
    double offset = (double)(shape >> 56) / 256;
    double jitter = (double)(random_at(shape, builder->frame) >> 56) / 128 - 1;
    return 0.8 * sin(2 * M_PI * (turns + offset)) + 0.2 * jitter;
}

/* An idle GPU falls to its lowest frequency, so that shares of cycles are not shares of time. */
static uint32_t phase_mhz(const struct builder *builder, unsigned context)
{
    const struct chip *chip = builder->chip;
    double level = context == NO_CONTEXT ? 0 : builder->schedule->recipe->frequency;
    level += 0.5 * fmin(level, 1 - level) * wave(builder, WAVE_FREQUENCY);
    return chip->min_mhz +
           (uint32_t)lround(level * (chip->max_mhz - chip->min_mhz) / MHZ_STEP) * MHZ_STEP;
}

/* These fill in events per second. */
static void rate_shaders(const struct builder *builder, const struct behaviour *does,
                         double rates[SIGNAL_COUNT])
{
    const struct chip *chip = builder->chip;
    double intensity = 1 + 0.04 * wave(builder, WAVE_INTENSITY);
    double clocks = rates[SIGNAL_CLOCKS] * intensity;
    double eu_clocks = clocks * chip_eus(chip);
    double active = eu_clocks * does->eu_active;
    double lines = chip->memory_gb_per_s * 1e9 * does->memory * intensity / MEMORY_LINE_BYTES;

    rates[SIGNAL_BUSY] = rates[SIGNAL_CLOCKS];
    rates[SIGNAL_RENDER_TICKS] = chip->oa_hz;
    rates[SIGNAL_EU_ACTIVE] = active;
    rates[SIGNAL_EU_STALL] = eu_clocks * does->eu_stall;
    rates[SIGNAL_FPU0] = active * 0.75;
    rates[SIGNAL_FPU1] = active * 0.45;
    rates[SIGNAL_FPU_BOTH] = active * 0.3;
    rates[SIGNAL_SEND] = active * 0.1;
    rates[SIGNAL_OCCUPANCY] = eu_clocks * chip->threads_per_eu * does->occupancy / 8;
    rates[SIGNAL_SAMPLER_BUSY] = clocks * does->sampler;
    rates[SIGNAL_SAMPLERS_BUSY] = rates[SIGNAL_SAMPLER_BUSY] * chip->cores;
    rates[SIGNAL_SAMPLER_BOTTLENECK] = clocks * pow(does->sampler, 4) * 0.6;
    rates[SIGNAL_TEXEL_QUADS] = clocks * does->sampler * chip->cores / 4;
    rates[SIGNAL_SHADER_ACCESSES] = lines / 2;
    rates[SIGNAL_MEMORY_READS] = lines * 0.7;
    rates[SIGNAL_MEMORY_WRITES] = lines * 0.3;
    if (does->draws) {
        rates[SIGNAL_VS_THREADS] = active / 20000;
        rates[SIGNAL_PS_THREADS] = active / 1500;
        rates[SIGNAL_PIXEL_QUADS] = rates[SIGNAL_PS_THREADS] * 4;
    } else {
        rates[SIGNAL_CS_THREADS] = active / 6000;
        rates[SIGNAL_SLM_READS] = active / 400;
        rates[SIGNAL_SLM_WRITES] = active / 1000;
    }
}

static void rate_video(const struct builder *builder, double rates[SIGNAL_COUNT])
{
    double load = 0.6 + 0.1 * wave(builder, WAVE_VIDEO);
    rates[SIGNAL_VIDEO_TICKS] = builder->chip->oa_hz * load;
    rates[SIGNAL_COPY_TICKS] = builder->chip->oa_hz * load / 8;
    rates[SIGNAL_VIDEO_BUSY] = rates[SIGNAL_MEDIA_CLOCKS] * load;
    rates[SIGNAL_MEDIA_READS] = 4e7 * load;
    rates[SIGNAL_MEDIA_WRITES] = 1.5e7 * load;
}

/* A share of the chip's rated power. */
static double power_share(const struct builder *builder, const struct behaviour *does, double mhz)
{
    double work = does ? 0.3 + 0.6 * fmax(does->eu_active, does->memory) : 0;
    return 0.06 + work * mhz / builder->chip->max_mhz;
}

static void add_phase(const struct builder *builder, unsigned context, double share_of_frame)
{
    const struct chip *chip = builder->chip;
    const struct recipe *recipe = builder->schedule->recipe;
    struct workload *workload = builder->workload;
    struct phase *phase = &workload->phases[workload->phase_count++];
    uint64_t ticks = (uint64_t)ceil(share_of_frame * chip->oa_hz / FRAMES_PER_S);
    double heat = recipe->throttled ? 55 : 0.3 * (double)builder->schedule->busy_percent;
    phase->start = workload->lap[SIGNAL_TICKS];
    phase->end = phase->start + ticks;
    phase->context = context;
    phase->mhz = phase_mhz(builder, context);
    phase->millidegrees = 1000 * (uint32_t)lround(40 + heat + 2 * wave(builder, WAVE_BUSY));

    const struct behaviour *does =
        context == NO_CONTEXT ? NULL : recipe->behaviours[context % LENGTH(recipe->behaviours)];
    double rates[SIGNAL_COUNT] = {
        [SIGNAL_TICKS] = chip->oa_hz,
        [SIGNAL_CLOCKS] = phase->mhz * 1e6,
        [SIGNAL_MEDIA_CLOCKS] = chip->media_mhz * 1e6,
        [SIGNAL_MICROJOULES] = chip->watts * 1e6 * power_share(builder, does, phase->mhz),
    };
    if (does)
        rate_shaders(builder, does, rates);
    if (workload->plays_video)
        rate_video(builder, rates);

    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        phase->rate[i] = (uint64_t)ldexp(rates[i] / chip->oa_hz, RATE_FRACTION_BITS);
        phase->before[i] = workload->lap[i];
        workload->lap[i] += ticks * phase->rate[i] >> RATE_FRACTION_BITS;
    }
}

/* Every context runs once, the earlier ones longer, and the rest of the frame is idle. */
static void add_frame(const struct builder *builder)
{
    unsigned contexts = builder->workload->idle ? 0 : builder->workload->context_count;
    double busy = (double)builder->schedule->busy_percent / 100;
    busy += 0.5 * fmin(busy, 1 - busy) * wave(builder, WAVE_BUSY);
    double weights[MAX_CONTEXTS], total = 0;
    for (unsigned i = 0; i < contexts; i++) {
        weights[i] = (1 + 0.2 * wave(builder, WAVE_FIRST_SHARE + i)) / (i + 1);
        total += weights[i];
    }
    for (unsigned i = 0; i < contexts; i++)
        add_phase(builder, i, busy * weights[i] / total);
    if (builder->schedule->busy_percent < 100)
        add_phase(builder, NO_CONTEXT, 1 - busy);
}

void schedule_build(const struct schedule *schedule, const struct chip *chip, uint64_t seed,
                    struct workload *workload)
{
    workload->context_count = (uint32_t)schedule->contexts;
    workload->idle = schedule->busy_percent == 0;
    workload->switches =
        !workload->idle && (schedule->contexts > 1 || schedule->busy_percent < 100);
    workload->throttled = schedule->recipe->throttled;
    workload->plays_video = schedule->recipe->plays_video && !workload->idle;

    struct builder builder = {schedule, chip, workload, seed, 0, 0};
    builder.frames = MIN(MAX_FRAMES, MAX_PHASES / (workload->context_count + 1));
    for (; builder.frame < builder.frames; builder.frame++)
        add_frame(&builder);
}
