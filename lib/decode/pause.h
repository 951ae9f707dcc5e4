/* Follows the stretches in which the counters were off, by the correlations that go on in them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one has seen nothing. */
struct pause_tracker {
    bool is_announced; /* the next lost buffer is a pause */
    bool is_paused;
    bool has_correlation;                     /* since the last report or loss */
    int64_t first_ns, previous_ns, latest_ns; /* of those correlations */
};

/* The unit is at work. */
static inline void pause_tracker_see_report(struct pause_tracker *tracker)
{
    tracker->is_paused = tracker->has_correlation = false;
}

/* Whether this lost buffer starts a pause. Otherwise it is an overflow. */
bool pause_tracker_see_hole(struct pause_tracker *tracker);

void pause_tracker_see_correlation(struct pause_tracker *tracker, int64_t cpu_ns);

/* Whether reports have ceased with no word of it from the recorder. */
bool pause_tracker_finds_silence(const struct pause_tracker *tracker, int64_t period_ns);
