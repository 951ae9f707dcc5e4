/* Where top's rows come from: a live capture or a recording, through one analysis. */
#pragma once

#include "gpuprof/capture/loop.h"
#include "gpuprof/report_options.h"

/* Zeroed, it asks for the defaults. */
struct top_options {
    struct capture_options capture;
    struct report_options rows; /* it lacks an interval only in a replay, whose length decides */
    const char *replay;
    char *const *command; /* may be NULL */
    uint64_t count;
    bool ascii;
    bool may_lack_metrics; /* of those that -c names, as when their GPU was lost */
};

/* It must stay where it was opened. A zeroed feed is closed. */
struct feed {
    struct capture_options capture_options;
    struct analysis *analysis;
    struct capture_loop loop; /* in a replay it has no capture */
};

/* A replay has given all its rows when this returns. Close the feed even after a failure. */
bool feed_open(struct feed *feed, const struct top_options *options, struct row_sink *rows,
               struct error *error);

/* Runs a live capture to its end, and passes on the rest of the rows. Needs signals_catch(). */
bool feed_finish(struct feed *feed, struct error *error);

/* All that is known so far to be missing or doubtful. */
void feed_warnings(const struct feed *feed, struct warnings *warnings);

/* On standard error. */
void feed_warn(const struct feed *feed, const struct warning *warning);

void feed_close(struct feed *feed);
