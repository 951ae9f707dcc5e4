/* What is kept of each span, and how those of successive ranges are found. Times are the CPU's. */
#pragma once

#include "analysis/range.h"
#include "analysis/spans/split.h"

struct stretch {
    int64_t start_ns, end_ns;
    uint64_t bytes;
    uint32_t group;
    span_name name;
    uint32_t size;   /* of a launch, as struct launch_sizes numbers it; 0 when unknown */
    uint32_t thread; /* of a region, numbered from 0 */
    uint32_t parent; /* of a region: the place of the one around it on its thread, plus one; or 0 */
    uint32_t first_counter; /* among those that the survey kept */
    uint16_t counter_count;
    uint16_t cause; /* its kind in the attribution; 0 when it has none */
    uint8_t kind;   /* an enum span_kind */
    bool has_failed : 1;
    bool is_elsewhere : 1;  /* on another device than the measured GPU */
    bool borrows_rates : 1; /* its kind is of launches of other sizes too */
};

typedef ARRAY(struct stretch) stretch_list;

/* With what the span tells by itself. */
static inline struct stretch stretch_of(const struct span_part *part)
{
    const struct span *span = &part->decoded->span;
    return (struct stretch){span->start_ns,
                            span->end_ns,
                            span->bytes,
                            part->group,
                            span->name,
                            part->size,
                            .kind = (uint8_t)span->kind,
                            .has_failed = span->result != 0};
}

/* Brings them in order of their starts, and gives the regions their parents. */
bool stretches_settle(stretch_list *stretches, size_t thread_count);

/* Whether any of it lies in the range. One of no length does when its start does. */
static inline bool stretch_meets(const struct stretch *stretch, struct range range)
{
    return stretch->start_ns < range.to_ns &&
           (stretch->end_ns > range.from_ns || stretch->start_ns >= range.from_ns);
}

/* The part of it in a range that it meets. */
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

/* A zeroed one is at the beginning. */
struct stretch_cursor {
    size_t next;
    ARRAY(const struct stretch *) met;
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
