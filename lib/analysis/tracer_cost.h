/* Takes the instructions with which CUPTI times each kernel out of the sampled counters. */
#pragma once

#include "analysis/grouper.h"

/* A zeroed one removes nothing. */
struct tracer_cost {
    const struct span_survey *survey;
    bool is_inflated[STREAMS_MAX][SLOTS_MAX];
    struct stretch_cursor cursor;
    double owed[STREAMS_MAX]
               [SLOTS_MAX]; /* what the intervals so far had too few instructions for */
    struct interval corrected;
};

/* Whether such a recording may have them in a counter. */
bool tracer_cost_expected(const struct recording_header *header);

/* If the plan was to remove them, makes all that is computed from such counters unknown instead. */
void tracer_cost_withhold(struct plan *plan, const struct recording_header *header);

/* After the survey: settles what the plan expected. */
void tracer_cost_find(struct tracer_cost *cost, const struct recording_header *header,
                      struct outlet *outlet);

/* Intervals must come in order. What it gives lasts until the next call. NULL without memory. */
const struct interval *tracer_cost_remove(struct tracer_cost *cost,
                                          const struct interval *interval);

/* For another read, and in the end. */
void tracer_cost_rewind(struct tracer_cost *cost);

void tracer_cost_warn(struct outlet *outlet);
