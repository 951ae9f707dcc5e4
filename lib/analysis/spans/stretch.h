/* What is kept of each span, and how those of successive ranges are found. Times are the CPU's. */
#pragma once

#include "analysis/range.h"
#include "analysis/spans/split.h"
#include "base/long_list.h"

struct stretch {
    int64_t start_ns, end_ns;
    int64_t launched_ns; /* when the program asked for it; its start, where that is not known */
    uint64_t bytes;
    uint32_t group;
    span_name name;
    union {
        uint32_t size;   /* of a launch, as struct launch_sizes numbers it; 0 when unknown */
        uint32_t number; /* of a frame */
    };
    uint32_t thread; /* as the survey numbers each struct thread_identity */
    uint32_t place;  /* among those of the survey */
    uint32_t parent; /* of a region: the place of the one around it on its thread, plus one; or 0 */
    uint32_t first_counter; /* among those that the survey kept */
    uint16_t counter_count;
    uint8_t kind;        /* an enum span_kind */
    uint8_t purpose : 2; /* an enum call_purpose */
    bool is_paired : 1;  /* a call that enqueued a command, or such a command */
    bool has_failed : 1;
    bool is_elsewhere : 1; /* on another device than the measured GPU */
    bool is_label : 1;     /* a region on a device */
};

typedef LONG_LIST(struct stretch) stretch_list;
typedef ARRAY(struct stretch) stretch_array; /* for the few that are open at one time */

/* In the order in which the program asked for them. False when memory runs out. */
bool stretches_sort_by_launch(stretch_list *stretches);

/* With what the span tells by itself. */
static inline struct stretch stretch_of(const struct span_part *part)
{
    const struct span *span = &part->decoded->span;
    return (struct stretch){
        span->start_ns,
        span->end_ns,
        span->queued_ns ? span->queued_ns : span->start_ns,
        span->bytes,
        part->group,
        span->name,
        {span->kind == SPAN_FRAME ? (uint32_t)span->id : part->size},
        .kind = (uint8_t)span->kind,
        .purpose = span->purpose & 3,
        .is_paired = span_enqueues(span) || span_keeps_promise(part->decoded),
        .is_label = span->kind == SPAN_REGION && span->queue,
        .has_failed = span->result != 0 && !span->is_no_error,
    };
}

static inline struct range stretch_time(const struct stretch *stretch)
{
    return (struct range){stretch->start_ns, stretch->end_ns};
}

static inline int64_t stretch_ns(const struct stretch *stretch)
{
    return stretch->end_ns - stretch->start_ns;
}

/* These two are false when memory runs out. */
bool stretches_add(stretch_list *stretches, struct stretch *stretch);

/* Brings them in order of their starts, and gives them their places and parents. */
bool stretches_settle(stretch_list *stretches, size_t thread_count, bool has_regions);

/* Whether any of it lies in the range. One of no length does when its start does. */
static inline bool stretch_meets(const struct stretch *stretch, struct range range)
{
    return stretch->start_ns < range.to_ns &&
           (stretch->end_ns > range.from_ns || stretch->start_ns >= range.from_ns);
}

/* A frame belongs to the range in which it ends, and any other span to all that it meets. */
static inline bool stretch_belongs_to(const struct stretch *stretch, struct range range)
{
    return stretch->kind == SPAN_FRAME ? range_has(range, stretch->end_ns)
                                       : stretch_meets(stretch, range);
}

/* The part of it in a range that it meets or belongs to. */
static inline struct range stretch_within(const struct stretch *stretch, struct range range)
{
    return (struct range){MAX(stretch->start_ns, range.from_ns), MIN(stretch->end_ns, range.to_ns)};
}

static inline uint64_t stretch_ns_within(const struct stretch *stretch, struct range range)
{
    struct range time = stretch_within(stretch, range);
    return (uint64_t)(time.to_ns - time.from_ns);
}

/* The same as a share of it. */
static inline double stretch_part_within(const struct stretch *stretch, struct range range)
{
    return stretch->end_ns > stretch->start_ns ? (double)stretch_ns_within(stretch, range) /
                                                     (double)(stretch->end_ns - stretch->start_ns)
                                               : 1;
}

/* What falls to that part of an amount that is spread evenly over it. Adjoining parts add up. */
uint64_t stretch_cut(const struct stretch *stretch, struct range range, uint64_t amount);

/* Whether it is work of the measured GPU. */
static inline bool stretch_is_work(const struct stretch *stretch)
{
    return span_is_on_device(stretch->kind) && !stretch->is_elsewhere;
}

/* Whether its counters are all those of its time, rather than those that it caused. */
static inline bool stretch_encloses_work(const struct stretch *stretch)
{
    return stretch->kind == SPAN_REGION || stretch->kind == SPAN_FRAME ||
           stretch->kind == SPAN_SUBMISSION;
}

/* A zeroed one is at the beginning. */
struct stretch_cursor {
    size_t next;
    stretch_array met;
};

/* Fills `met` with those that meet the range. No range may start or end before the one before. */
bool stretch_cursor_move(struct stretch_cursor *cursor, const stretch_list *stretches,
                         struct range range);

/* Leaves it at the beginning. */
static inline void stretch_cursor_free(struct stretch_cursor *cursor)
{
    array_free(&cursor->met);
    cursor->next = 0;
}
