/* Why one frame took far longer than those around it. */
#pragma once

#include "analysis/frames/presenters.h"
#include "rows/verdict.h"

struct presented_frame {
    struct stretch stretch;
    uint32_t process;
};

typedef LONG_LIST(struct presented_frame) frame_list;

/* The frames of one swapchain that have a time, in order. */
struct swapchain {
    const frame_list *frames;
    size_t first, count; /* of those */
    int64_t median_ns;
    size_t steady; /* those that are near that */
};

bool is_hitch(const struct stretch *frame, const struct swapchain *chain);

/*
 * The mean of the frames that are no hitch, of which one could outweigh all others. The GPU's part
 * is that of those where it is known, and NaN if they have less than half of the time.
 */
struct frame_parts swapchain_usual_parts(const struct swapchain *chain,
                                         const struct presenters *presenters);

/* It lasts until the next call. */
static inline const struct stretch *swapchain_frame(const struct swapchain *chain, size_t index)
{
    return &long_at(chain->frames, chain->first + index).stretch;
}

struct hitch {
    struct stretch frame;
    struct swapchain chain;
};

/* Fills in a zeroed finding. False when memory runs out. */
bool hitch_explain(const struct hitch *hitch, const struct presenters *presenters,
                   struct finding *finding);
