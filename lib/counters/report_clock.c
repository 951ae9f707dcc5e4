#include "counters/report_clock.h"

#include <math.h>

#include "base/array.h"
#include "base/bytes.h"
#include "base/clock.h"

enum { ENGINE_CLOCK_BITS = 36, RATIO_MAX = 8 };

/* Reading the two clocks together is no more exact than this. */
#define DRIFT_MIN_NS NS_PER_US
/* Crystals differ by parts per million, so more than this is a bad correlation, not drift. */
#define DRIFT_MAX_NS (10 * NS_PER_MS)
#define RATIO_BASELINE_MIN_NS (10 * NS_PER_MS)
#define LATEST_NS (INT64_C(1) << 61)

struct report_clock report_clock_for(const struct gpu *gpu)
{
    uint64_t usual_ratio = gpu->platform ? gpu->platform->report_clock_ratio : 1;
    uint64_t ratio =
        gpu->engine_clock_hz ? gpu->report_clock_hz / gpu->engine_clock_hz : usual_ratio;
    return (struct report_clock){
        .hz = gpu->report_clock_hz,
        .ratio = MAX(ratio, 1),
        .ratio_is_guessed = !gpu->engine_clock_hz,
    };
}

static int64_t signed_ticks_to_ns(const struct report_clock *clock, int32_t ticks)
{
    return ticks * NS_PER_S / (int64_t)clock->hz;
}

/* Only the low 32 bits are compared, so the engine counter's own width does not matter. */
static int64_t time_by_correlation(const struct report_clock *clock, uint32_t timestamp)
{
    uint32_t correlated = (uint32_t)(clock->correlation_engine_ticks * clock->ratio);
    return clock->correlation_ns + clock->shift_ns +
           signed_ticks_to_ns(clock, (int32_t)(timestamp - correlated));
}

/* IGT's files do not hold the engine's frequency, but two correlations give it away. */
static void measure_ratio(struct report_clock *clock, int64_t cpu_ns, uint64_t engine_ticks)
{
    int64_t elapsed_ns = cpu_ns - clock->correlation_ns;
    uint64_t elapsed_ticks =
        (engine_ticks - clock->correlation_engine_ticks) & low_bits(ENGINE_CLOCK_BITS);
    if (elapsed_ns < RATIO_BASELINE_MIN_NS || elapsed_ticks == 0)
        return;
    double ratio =
        round((double)clock->hz * (double)elapsed_ns / (double)NS_PER_S / (double)elapsed_ticks);
    if (ratio >= 1 && ratio <= RATIO_MAX)
        clock->ratio = (uint64_t)ratio;
}

void report_clock_correlate(struct report_clock *clock, int64_t cpu_ns, uint64_t engine_ticks)
{
    uint64_t assumed_ratio = clock->ratio;
    if (clock->correlated && clock->ratio_is_guessed)
        measure_ratio(clock, cpu_ns, engine_ticks);
    bool was_unfounded = !clock->correlated || clock->ratio != assumed_ratio;
    clock->correlated = true;
    clock->correlation_ns = cpu_ns;
    clock->correlation_engine_ticks = engine_ticks;
    if (!clock->running)
        return;
    uint32_t timestamp = clock->anchor_timestamp + (uint32_t)clock->ticks;
    int64_t run_ns = clock->anchor_ns + (int64_t)scale_u64(clock->ticks, NS_PER_S, clock->hz);
    int64_t drift_ns = time_by_correlation(clock, timestamp) - run_ns;
    if (was_unfounded)
        clock->shift_ns -= drift_ns;
    else if (llabs(drift_ns) >= DRIFT_MIN_NS && llabs(drift_ns) <= DRIFT_MAX_NS)
        clock->anchor_ns += drift_ns;
}

void report_clock_restart(struct report_clock *clock, uint32_t timestamp, int64_t earliest_ns)
{
    uint32_t step = timestamp - (clock->anchor_timestamp + (uint32_t)clock->ticks);
    int64_t time_ns = 0;
    if (clock->correlated)
        time_ns = time_by_correlation(clock, timestamp);
    else if (clock->running)
        time_ns = clock->now_ns + (int64_t)scale_u64(step, NS_PER_S, clock->hz);
    clock->running = true;
    clock->anchor_ns = clock->now_ns = MIN(MAX(time_ns, earliest_ns), LATEST_NS);
    clock->anchor_timestamp = timestamp;
    clock->ticks = 0;
}

void report_clock_advance(struct report_clock *clock, uint64_t ticks)
{
    clock->ticks += ticks;
    uint64_t run_ns = MIN(scale_u64(clock->ticks, NS_PER_S, clock->hz), (uint64_t)LATEST_NS);
    clock->now_ns = MAX(clock->now_ns, MIN(clock->anchor_ns + (int64_t)run_ns, LATEST_NS));
}

uint64_t report_clock_ticks_until(const struct report_clock *clock, int64_t ns)
{
    if (ns > LATEST_NS)
        return UINT64_MAX;
    if (ns <= clock->now_ns || ns <= clock->anchor_ns)
        return 0;
    uint64_t run_ns = (uint64_t)(ns - clock->anchor_ns);
    uint64_t ticks = scale_u64(run_ns, clock->hz, NS_PER_S);
    ticks += scale_u64(ticks, NS_PER_S, clock->hz) < run_ns;
    return ticks - MIN(ticks, clock->ticks);
}
