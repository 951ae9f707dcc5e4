#include "output/html/frame_times.h"

bool frame_times_add(struct frame_times *frames, const struct mark *frame)
{
    double ns = (double)frame->end_ns - (double)frame->start_ns;
    if (ns < 1)
        return true;
    struct timeline *timeline = &frames->timeline;
    struct track *track = timeline_track(timeline, TRACK_FRAMES, frame->lane.name, SWAPCHAINS_MAX);
    if (!track)
        return false;
    size_t bin = MIN((size_t)(log2(ns) * BINS_AN_OCTAVE), FRAME_BINS - 1);
    frames->histograms[track - timeline->tracks.items][bin]++;
    timeline_paint(timeline, track, MAX(frame->start_ns, 0), frame->end_ns, ns);
    return true;
}
