/* The trace's counter tracks: one for each metric and each engine class. */
#pragma once

#include "base/key_index.h"
#include "base/unit.h"
#include "output/phrases.h"
#include "output/trace/events.h"

struct counter_track {
    struct line opening; /* of its events, up to the key of the value */
    struct line key;     /* from there up to the value */
    bool is_flagged;     /* as unknown, by a track beside it */
    struct value shown;  /* by the viewer, until the next event */
};

/* Start with the first two set and the rest zero. */
struct counters {
    int64_t pid;
    struct phrase device;
    bool has_more; /* a second process, for all but the main metrics */
    struct key_index names;
    ARRAY(struct counter_track) tracks;
    /*
     * A track cannot be made blank. These are the ones that go on showing an old value through the
     * latest row, which does not know theirs: "A, B", with no NUL.
     */
    struct line stale;
};

/* Adds an event to `line` for each value that differs from the one shown. */
void counters_add_row(struct counters *counters, struct line *line, const struct row *row);

void counters_free(struct counters *counters);
