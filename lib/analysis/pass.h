/* The one streaming pass over a recording that makes its rows. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/slicer.h"

struct pass {
    struct analysis_options options;
    struct decode_listener listener;
    struct decoder decoder; /* its sink takes the bytes */
    struct row_outlet outlet;
    struct grouper *grouper; /* NULL for a single total */
    struct slicer slicer;
    struct tally total;
    struct usage total_usage;
    uint64_t measured_ticks; /* of the whole recording, selected or not */
    struct row total_row;
};

/* Starts from a zeroed pass. `options` may still be changed until the first byte. */
void pass_init(struct pass *pass, const struct analysis_options *options, struct row_sink *rows);

bool pass_finish(struct pass *pass, struct error *error);

void pass_free(struct pass *pass);
