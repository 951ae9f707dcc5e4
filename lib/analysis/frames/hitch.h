/* Why one frame took far longer than those around it. */
#pragma once

#include "analysis/frames/presenters.h"
#include "rows/verdict.h"

/* The frames of one swapchain that have a time, in order. */
struct swapchain {
    const struct stretch *const *frames;
    size_t count;
    int64_t median_ns;
    size_t steady; /* those that are near that */
};

static inline struct range swapchain_time(const struct swapchain *chain)
{
    return (struct range){(*chain->frames)->start_ns, chain->frames[chain->count - 1]->end_ns};
}

struct hitch {
    const struct stretch *frame;
    struct swapchain chain;
};

/* Fills in a zeroed finding. False when memory runs out. */
bool hitch_explain(const struct hitch *hitch, const struct presenters *presenters,
                   struct finding *finding);
