/* What will be computed: tables and their columns, settled from the header before any sample. */
#pragma once

#include "analysis/options.h"
#include "analysis/row_maker.h"
#include "analysis/spans/survey.h"
#include "rows/sink.h"

struct plan {
    struct blend *blend;     /* NULL without counters */
    size_t tally_count;      /* in a group: one for each set, and one at least */
    struct row_maker *rows;  /* of the user's table */
    struct row_maker *total; /* the same, unless those are spans */
    struct row_maker *timeline, *sides[GROUPING_COUNT]; /* NULL unless the sink wants them */

    bool has_counters, has_contexts;
    int64_t reading_period_ns; /* 0 when rows take no readings */

    /* Spans come after the counters of their time, so some rows need a survey, and more reads. */
    bool reads_again;
    bool reads_spans_again; /* for what the survey does not keep; known once that is finished */
    bool attributes;        /* counters to spans */
    bool divides_by_size;
    bool explains_frames; /* which takes all their spans, and when the GPU was busy */
    bool is_watched;      /* a series whose rows are awaited, and which may never end */
    enum tracer_cost_handling { COST_NONE, COST_REMOVED, COST_WITHHELD } tracer_cost;
    struct survey_request survey;
};

/*
 * Starts from a zeroed plan, which borrows the header's sets. Free it even after a failure.
 * `is_live` says that rows may be awaited as the bytes come.
 */
bool plan_make(struct plan *plan, const struct recording_header *header,
               const struct analysis_options *options, struct sink_wants wants, bool is_live,
               struct error *error);

/* What had to wait for the first read: the spans' own counters, and the timeline's windows. */
bool plan_settle(struct plan *plan, const struct analysis_options *options, struct sink_wants wants,
                 struct span_survey *survey, const struct decoded *decoded, struct error *error);

/* An IGT file tells its period only by its reports, so this is asked again with them. */
bool plan_check_window(int64_t interval_ns, int64_t period_ns, struct error *error);

void plan_free(struct plan *plan);
