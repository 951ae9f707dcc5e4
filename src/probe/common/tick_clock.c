#include "probe/common/tick_clock.h"

/* Keeps what a broken counter gives from overflowing any sum of times. */
#define SPAN_MAX_NS 0x1p60

static int64_t to_ns(const struct tick_clock *clock, double ticks)
{
    double ns = ticks * clock->tick_ns;
    return (int64_t)(ns > SPAN_MAX_NS ? SPAN_MAX_NS : ns < -SPAN_MAX_NS ? -SPAN_MAX_NS : ns);
}

void tick_clock_pair(struct tick_clock *clock, uint64_t ticks, int64_t ns)
{
    clock->is_paired = true;
    clock->paired_ticks = ticks;
    clock->paired_ns = ns;
}

int64_t tick_clock_time(const struct tick_clock *clock, uint64_t ticks, int64_t near_ns)
{
    unsigned int unused = 64 - clock->bits;
    int64_t expected = (int64_t)((double)(near_ns - clock->paired_ns) / clock->tick_ns);
    int64_t beyond =
        (int64_t)((ticks - clock->paired_ticks - (uint64_t)expected) << unused) >> unused;
    return clock->paired_ns + to_ns(clock, (double)expected + (double)beyond);
}

int64_t tick_clock_elapsed_ns(const struct tick_clock *clock, uint64_t from, uint64_t to)
{
    return to_ns(clock, (double)((to - from) & UINT64_MAX >> (64 - clock->bits)));
}
