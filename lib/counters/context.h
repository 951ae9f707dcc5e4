/* Follows which hardware context the GPU runs, by the rules of each generation. */
#pragma once

#include "base/bytes.h"
#include "counters/layout.h"

/* i915 itself writes this over the word of a report with no valid context. */
#define CONTEXT_IDLE UINT32_MAX
/* No report has told yet. The GPU may well be at work. */
#define CONTEXT_UNKNOWN (UINT32_MAX - 1)

/* In a report's first word, from gen8 on. */
enum {
    REASON_TIMER = 1 << 19,
    REASON_CONTEXT_SWITCH = 1 << 22,
    REASON_MMIO_TRIGGER = 1 << 25, /* in a timer report it may be a bit of the clock ratio */
};

/* Where a report's context word can be believed. */
enum context_source {
    CONTEXT_IN_EVERY_REPORT,   /* with its valid bit */
    CONTEXT_VALID_IN_SWITCHES, /* other reports have the word, but never the bit */
    CONTEXT_ONLY_IN_SWITCHES,  /* other reports have 0 there, even in the middle of a kernel */
};

struct context_rules {
    enum generation since;
    uint32_t valid_bit;
    uint32_t mask; /* the other bits of the word are the hardware's, and come and go */
    enum context_source source;
};

struct context_tracker {
    uint16_t word_offset; /* 0: reports have no context */
    struct context_rules rules;
    uint32_t word;    /* of the latest report that told */
    uint32_t context; /* that word, CONTEXT_IDLE or CONTEXT_UNKNOWN */
};

struct context_tracker context_tracker_for(const struct oa_layout *layout,
                                           const struct platform *platform);

/* Before the first report, and after a hole, in which a switch may have been lost. */
void context_tracker_forget(struct context_tracker *tracker);

/* Takes the next report into account. The interval that starts at it belongs to `context`. */
static inline void context_tracker_see(struct context_tracker *tracker, const uint8_t *report)
{
    const struct context_rules *rules = &tracker->rules;
    uint32_t id = load_u32(report), word = load_u32(report + tracker->word_offset);
    if (word != CONTEXT_IDLE)
        word &= rules->mask;
    if (rules->source == CONTEXT_IN_EVERY_REPORT || (id & REASON_CONTEXT_SWITCH))
        tracker->context = id & rules->valid_bit ? word : CONTEXT_IDLE;
    else if (rules->source == CONTEXT_ONLY_IN_SWITCHES ||
             (id & (REASON_MMIO_TRIGGER | REASON_TIMER)) == REASON_MMIO_TRIGGER)
        return; /* the word is nothing, or some client's marker */
    else if (word != tracker->word)
        tracker->context = word; /* ahead of its switch report; an idle GPU keeps the old word */
    tracker->word = word;
}
