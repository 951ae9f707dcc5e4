#include "counters/context.h"

#include "base/array.h"

/* Newest first. The masks are those of Intel's metrics-discovery, and fit i915's intel_lrc.c. */
static const struct context_rules rules_by_generation[] = {
    {GENERATION_XE2, 1U << 16, UINT32_MAX, CONTEXT_ONLY_IN_SWITCHES},
    {GENERATION_METEOR_LAKE, 1U << 16, 0xfc7fffbf, CONTEXT_VALID_IN_SWITCHES},
    {GENERATION_DG2, 1U << 16, UINT32_MAX, CONTEXT_VALID_IN_SWITCHES},
    {GENERATION_12, 1U << 16, 0xffbfffff, CONTEXT_IN_EVERY_REPORT},
    {GENERATION_9, 1U << 16, UINT32_MAX, CONTEXT_IN_EVERY_REPORT},
    {GENERATION_8, 1U << 25, UINT32_MAX, CONTEXT_IN_EVERY_REPORT},
};

struct context_tracker context_tracker_for(const struct oa_layout *layout,
                                           const struct platform *platform)
{
    uint16_t generation = platform ? platform->generation : 0;
    size_t row = 0;
    while (row + 1 < LENGTH(rules_by_generation) && generation < rules_by_generation[row].since)
        row++;
    struct context_tracker tracker = {.word_offset = layout->context_offset,
                                      .rules = rules_by_generation[row]};
    context_tracker_forget(&tracker);
    return tracker;
}

void context_tracker_forget(struct context_tracker *tracker)
{
    tracker->word = CONTEXT_IDLE;
    tracker->context =
        tracker->rules.source == CONTEXT_ONLY_IN_SWITCHES ? CONTEXT_UNKNOWN : CONTEXT_IDLE;
}
