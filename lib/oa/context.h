/* Follows which hardware context the GPU runs, by the rules of each generation. */
#pragma once

#include "base/bytes.h"
#include "oa/layout.h"

/* i915 itself writes this over the word of a report with no valid context. */
#define CONTEXT_IDLE UINT32_MAX

/* In a report's first word, from gen8 on. */
enum {
    REASON_TIMER = 1 << 19,
    REASON_CONTEXT_SWITCH = 1 << 22,
    REASON_MMIO_TRIGGER = 1 << 25, /* in a timer report it may be a bit of the clock ratio */
};

struct context_tracker {
    uint16_t word_offset; /* 0: reports have no context */
    uint32_t valid_bit;
    bool valid_only_in_switches;
    uint32_t word;    /* of the latest report that told */
    uint32_t context; /* that word, or CONTEXT_IDLE */
};

static inline struct context_tracker context_tracker_for(const struct oa_layout *layout,
                                                         const struct platform *platform)
{
    uint16_t generation = platform ? platform->generation : 0;
    return (struct context_tracker){
        .word_offset = layout->context_offset,
        .valid_bit = generation < GENERATION_9 ? 1U << 25 : 1U << 16,
        .valid_only_in_switches = generation >= GENERATION_DG2,
        .word = CONTEXT_IDLE,
        .context = CONTEXT_IDLE,
    };
}

/* Takes the next report into account. The interval that starts at it belongs to `context`. */
static inline void context_tracker_see(struct context_tracker *tracker, const uint8_t *report)
{
    uint32_t id = load_u32(report), word = load_u32(report + tracker->word_offset);
    if (!tracker->valid_only_in_switches || (id & REASON_CONTEXT_SWITCH))
        tracker->context = id & tracker->valid_bit ? word : CONTEXT_IDLE;
    else if ((id & (REASON_MMIO_TRIGGER | REASON_TIMER)) == REASON_MMIO_TRIGGER)
        return; /* the word is some client's marker */
    else if (word != tracker->word)
        tracker->context = word; /* ahead of its switch report; an idle GPU keeps the old word */
    tracker->word = word;
}
