/*
 * Any number of rows and marks in a fixed number of cells a track. When time outgrows them, cells
 * merge in pairs. A cell keeps the lowest and highest value, as percentages cannot be averaged.
 */
#pragma once

#include "rows/sink.h"

enum { TIMELINE_CELLS = 512 };

struct cell {
    int64_t covered_ns; /* 0: nothing is known here */
    double low, high;   /* for holes: where the first starts and the last ends */
};

enum track_kind { TRACK_METRIC, TRACK_ENGINE, TRACK_CONTEXT, TRACK_HOLES };

struct track {
    enum track_kind kind;
    char name[SHORT_NAME_SIZE];        /* of an engine class or a context */
    size_t column;                     /* of a metric */
    struct cell cells[TIMELINE_CELLS]; /* a ring: see timeline_cell() */
};

/* A zeroed timeline is ready for timeline_begin(). */
struct timeline {
    const struct table *table; /* of its rows */
    int64_t cell_ns;
    int64_t start_ns, end_ns; /* equal while it is empty */
    size_t rows;
    size_t metrics_left_out; /* of those chosen with -c */
    ARRAY(struct track) tracks;
};

/* These three are false when memory runs out. */
bool timeline_begin(struct timeline *timeline, const struct table *table);
bool timeline_add_row(struct timeline *timeline, const struct row *row);
bool timeline_add_mark(struct timeline *timeline, const struct mark *mark);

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

/* All of a track's cells as one. */
struct cell track_summary(const struct track *track);
