/* The times of any number of frames: over the run, and how often each occurred. */
#pragma once

#include "output/html/timeline.h"

/* Further swapchains share one track and one histogram. */
enum { SWAPCHAINS_MAX = 4 };

/* Bin n starts at 2^(n / BINS_AN_OCTAVE) ns. */
enum { BINS_AN_OCTAVE = 16, FRAME_BINS = 64 * BINS_AN_OCTAVE };

/* A zeroed one is empty. */
struct frame_times {
    struct timeline timeline;
    uint64_t histograms[SWAPCHAINS_MAX + 1][FRAME_BINS]; /* one for each track */
};

/* False when memory runs out. */
bool frame_times_add(struct frame_times *frames, const struct mark *frame);
