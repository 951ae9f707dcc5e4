/* For how long each row's spans ran, and for how much of that others ran too. */
#pragma once

#include "analysis/spans/stretch.h"

/* A zeroed one has not run. */
struct activity {
    int64_t active_ns;  /* in which at least one of them ran */
    int64_t overlap_ns; /* the part of that in which another of their kind ran too */
    uint32_t depth;
};

/* One for each row. A zeroed one has none. */
struct activities {
    struct activity *of_groups;            /* which are met in any order */
    LONG_LIST(struct activity) of_singles; /* where that is NULL */
};

/* It lasts until the next call. */
static inline struct activity *activity_of(struct activities *activities, uint32_t row)
{
    return activities->of_groups ? &activities->of_groups[row]
                                 : long_edit(&activities->of_singles, row);
}

void activities_free(struct activities *activities);

/* Some of the stretches, each in a row: that of its group, or if `are_single` that of its place. */
struct stretch_rows {
    const stretch_list *stretches;
    unsigned int kinds;
    struct range range;
    bool are_single;
};

static inline bool stretch_rows_have(const struct stretch_rows *rows, const struct stretch *stretch)
{
    return rows->kinds >> stretch->kind & 1 && stretch_belongs_to(stretch, rows->range);
}

static inline uint32_t stretch_row(const struct stretch_rows *rows, const struct stretch *stretch)
{
    return rows->are_single ? stretch->place : stretch->group;
}

/*
 * Finds the activity of each row but those of calls. A region within another on one thread is no
 * other to it, nor to any. False when memory runs out.
 */
bool overlap_measure(const struct stretch_rows *rows, size_t row_count,
                     struct activities *activities);
