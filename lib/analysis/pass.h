/* The one streaming pass over a recording that makes its rows. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/slicer.h"
#include "analysis/spans/survey.h"
#include "analysis/spans/totals.h"

struct pass {
    struct analysis_options options;
    struct decode_listener listener;
    struct decoder decoder; /* its sink takes the bytes */
    struct row_outlet outlet;
    struct grouper *grouper; /* NULL for a single total */
    struct slicer slicer;
    struct tally total;
    struct usage total_usage;
    struct span_totals span_totals;
    uint64_t spans;          /* in the selected range */
    uint64_t measured_ticks; /* of the whole recording, selected or not */
    struct row total_row;
};

/* Starts from a zeroed pass. `options` and `spans` may still be changed until the first byte. */
void pass_init(struct pass *pass, const struct analysis_options *options,
               const struct span_survey *spans, struct row_sink *rows);

bool pass_finish(struct pass *pass, struct error *error);

void pass_free(struct pass *pass);
