/* Where top's rows come from: a live capture or a recording, through one analysis. */
#pragma once

#include "gpuprof/capture/capture.h"
#include "gpuprof/report_options.h"

/* Zeroed, it asks for the defaults. */
struct top_options {
    struct capture_options capture;
    struct report_options rows; /* it lacks an interval only in a replay, whose length decides */
    const char *replay;
    uint64_t count;
    bool ascii;
};

/* It must stay where it was opened. A zeroed feed is closed. */
struct feed {
    struct capture_options capture_options;
    struct capture *capture; /* NULL in a replay */
    struct analysis *analysis;
    int64_t pump_due_ns, pump_period_ns;
    bool pumps_at_once; /* the queue is too small to wait for the timetable */
};

/* A replay has given all its rows when this returns. Close the feed even after a failure. */
bool feed_open(struct feed *feed, const struct top_options *options, struct row_sink *rows,
               struct error *error);

/* What ended a wait. */
struct feed_events {
    int stop;         /* the signal that asks us to end; else 0 */
    bool has_hung_up; /* `input` will give no more */
};

/*
 * Waits for records, a signal, `input` (-1: none) or the timeout, and passes on the rows
 * that are complete. Needs signals_catch().
 */
bool feed_wait(struct feed *feed, int input, int64_t timeout_ns, struct feed_events *events,
               struct error *error);

/* Stops a live capture, and passes on the rest. */
bool feed_finish(struct feed *feed, struct error *error);

/* All that is known so far to be missing or doubtful. */
void feed_warnings(const struct feed *feed, struct warnings *warnings);

/* On standard error. */
void feed_warn(const struct feed *feed, const struct warning *warning);

void feed_close(struct feed *feed);
