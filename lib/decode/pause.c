#include "decode/pause.h"

#include "base/array.h"
#include "recording/record.h"

/* Keeps a damaged header from overflowing the limit. */
#define PERIOD_MAX_NS (NS_PER_S * 86400)

bool pause_tracker_see_hole(struct pause_tracker *tracker)
{
    tracker->is_paused = tracker->is_announced;
    tracker->is_announced = tracker->has_correlation = false;
    return tracker->is_paused;
}

void pause_tracker_see_correlation(struct pause_tracker *tracker, int64_t cpu_ns)
{
    if (!tracker->has_correlation)
        tracker->first_ns = tracker->latest_ns = cpu_ns;
    tracker->has_correlation = true;
    tracker->previous_ns = tracker->latest_ns;
    tracker->latest_ns = cpu_ns;
}

/*
 * The latest correlation proves nothing: a recorder that was held up writes one before it reads
 * the reports that have waited. By the next it has read them.
 */
bool pause_tracker_finds_silence(const struct pause_tracker *tracker, int64_t period_ns)
{
    return !tracker->is_paused && period_ns > 0 &&
           tracker->previous_ns - tracker->first_ns >
               silence_limit_ns(MIN(period_ns, PERIOD_MAX_NS));
}
