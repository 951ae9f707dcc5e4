/* One capture that goes straight into an analysis. */
#pragma once

#include "analysis/analysis.h"
#include "gpuprof/capture/loop.h"
#include "gpuprof/capture/recording_file.h"

struct measurement {
    const struct capture_options *capture;
    struct analysis_options analysis;
    const char *sort_metric;     /* which the rows must have; may be NULL */
    char *const *command;        /* as capture_open() takes it */
    struct recording_file *save; /* planned, to keep the recording too; may be NULL */

    /* Filled by measure(), as far as it came. */
    struct run_outcome outcome;
    struct warnings warnings;
    size_t set_count;                          /* as capture_set_count() */
    int64_t starting_ns, started_ns, ended_ns; /* around the capture's start, and after its end */
};

bool measure(struct measurement *measurement, struct row_sink *rows, struct error *error);
