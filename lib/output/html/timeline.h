/*
 * Any number of rows and marks in a fixed number of cells a track. When time outgrows them, cells
 * merge in pairs. A cell keeps the lowest and highest value, as percentages cannot be averaged.
 */
#pragma once

#include "base/unit.h"
#include "rows/sink.h"

enum { TIMELINE_CELLS = 20480 };

struct cell {
    int64_t covered_ns; /* 0: nothing is known here */
    double low, high;   /* for holes: where the first starts and the last ends */
};

enum track_kind {
    TRACK_METRIC,
    TRACK_ENGINE,
    TRACK_FRAMES,
    TRACK_CONTEXT,
    TRACK_LANE,
    TRACK_HOLES,
    TRACK_SAMPLED, /* the time in which it is known which context ran, if any */
};

struct track {
    enum track_kind kind;
    char name[160];     /* of any but a metric */
    size_t column;      /* of a metric */
    struct cell *cells; /* a ring: see timeline_cell() */
};

/* A zeroed timeline is empty, and takes rows after timeline_begin(). */
struct timeline {
    const struct table *table; /* of its rows */
    int64_t cell_ns;
    int64_t start_ns, end_ns; /* equal while it is empty */
    size_t rows;
    size_t metrics_left_out; /* of those chosen with -c */
    ARRAY(struct track) tracks;
    struct cell *spare; /* as a track's, to merge into */
};

/* These three are false when memory runs out. */
bool timeline_begin(struct timeline *timeline, const struct table *table);
bool timeline_add_row(struct timeline *timeline, const struct row *row);
bool timeline_add_mark(struct timeline *timeline, const struct mark *mark);

/* Past `limit` tracks of the kind, new names share one. NULL when memory runs out. */
struct track *timeline_track(struct timeline *timeline, enum track_kind kind, const char *name,
                             size_t limit);

/* A stretch that starts before time zero, or has no length, is passed over. */
void timeline_paint(struct timeline *timeline, struct track *track, int64_t start_ns,
                    int64_t end_ns, double value);

/* Merges cells until there are no more than `count`, which must be 2 or more. */
void timeline_coarsen_to(struct timeline *timeline, size_t count);

void timeline_free(struct timeline *timeline);

static inline bool timeline_is_empty(const struct timeline *timeline)
{
    return timeline->start_ns == timeline->end_ns;
}

/* Cell `number` starts at `number * cell_ns`. Those from the first to the last exist. */
static inline int64_t timeline_first(const struct timeline *timeline)
{
    return timeline->start_ns / timeline->cell_ns;
}

static inline int64_t timeline_last(const struct timeline *timeline)
{
    return (timeline->end_ns - 1) / timeline->cell_ns;
}

static inline struct cell timeline_cell(const struct track *track, int64_t number)
{
    return track->cells[number % TIMELINE_CELLS];
}

/* Whether what it tells is how much of each cell it covers, rather than a value. */
static inline bool track_is_of_shares(const struct track *track)
{
    return track->kind == TRACK_CONTEXT || track->kind == TRACK_LANE;
}

/* That, in percent: for a context, of the time that was sampled, and NaN with none. */
double timeline_share(const struct timeline *timeline, const struct track *track, int64_t number);

/* All of a track's cells as one. */
struct cell track_summary(const struct timeline *timeline, const struct track *track);

/* NULL when nothing was lost. */
const struct track *timeline_holes(const struct timeline *timeline);

/* The next hole from cell `*number` on, which moves past it. It covers nothing if there is none. */
struct cell timeline_next_hole(const struct timeline *timeline, int64_t *number);

struct track_wording {
    const char *name, *title;
    const struct unit *unit;
};

struct track_wording track_wording(const struct timeline *timeline, const struct track *track);

/* The value at the upper edge of a chart that reaches `high`. */
double track_top(const struct unit *unit, double high);

/* The first of 1, 2, 5, 10, 20, ..., times any power of ten, that is not below `number`. */
double round_up(double number);
