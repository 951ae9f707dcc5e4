/* Rows of frames, or of spans by name, for each window as the bytes of a capture come. */
#pragma once

#include "recording/record.h"
#include "rows/table.h"

struct span_watch_request {
    enum grouping by;    /* BY_TOTAL: the frames */
    const char *pattern; /* of the names, as name_matches() takes it */
    int64_t window_ns;
    /* A span belongs to the window in which it ends, and a window with none has no row. */
    bool (*take)(void *context, const struct table *table, const struct value *values,
                 int64_t end_ns, struct error *error);
    void *context;
    size_t frames_min; /* a window goes on until so many of its frames have a time */
};

struct span_watch;

/* NULL when memory runs out. */
struct span_watch *span_watch_new(const struct span_watch_request *request);

/* With the metrics that need no counters and no later spans. */
const struct table *span_watch_table(const struct span_watch *watch);

struct record_sink *span_watch_sink(struct span_watch *watch);

/* Ends the open window if it was over by then, since no span may come to tell. */
bool span_watch_reach(struct span_watch *watch, int64_t ns, struct error *error);

/* Takes NULL. */
void span_watch_free(struct span_watch *watch);
