/* The runs of one call of stat. */
#pragma once

#include "gpuprof/capture/measure.h"
#include "gpuprof/capture/same_input.h"
#include "gpuprof/capture/saved_runs.h"

struct series {
    struct measurement measurement; /* in the end, with the last run's outcome and all warnings */
    struct source_options *sources; /* the measurement's, in which it chooses each run's set */
    uint64_t repeats;               /* 0: once, with no means */
    uint64_t warmups;               /* runs before those, of which nothing is kept */
    struct saved_runs saved;        /* planned */
    struct same_input input;        /* zeroed */
};

/* Sends the rows of the one run, or the means of all, to `rows`. */
bool series_measure(struct series *series, struct row_sink *rows, struct error *error);

/* Whether a failed command or a signal kept it from doing all that was asked. */
bool series_was_cut(const struct series *series);
