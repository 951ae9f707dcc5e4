/* All that is added up for the spans with the same keys. Times in this file are the CPU's. */
#pragma once

#include "analysis/frames/presenters.h"
#include "analysis/row_maker.h"
#include "analysis/spans/durations.h"
#include "analysis/spans/overlap.h"
#include "analysis/spans/survey.h"

/* One of the counters that spans carry, over a group. */
struct counter_total {
    struct value sum; /* unknown for good once any part of it is */
    uint64_t spans, last_span;
    double weight, missed_weight;
};

/* What was launched in the regions of a row, cut to the range. */
struct launched_work {
    uint64_t kernels, kernel_ns;
    int64_t counted_ns, until_ns; /* the time whose counters the row claims, and the end of that */
    double others_ns;             /* as in a group */
    size_t last_work;             /* its place plus one */
};

/* A zeroed group is empty. Its times are cut to the range, but for the durations. */
struct span_group {
    struct keys keys;
    const char *parent; /* as a row has it */
    enum span_kind kind;
    struct durations durations;
    uint64_t total_ns;
    uint64_t short_ns;     /* the part of that in runs shorter than the period */
    uint64_t elsewhere_ns; /* and that on another device */
    uint64_t covered_ns;   /* of a gap: the part in which its call or region was open */
    double peers_ns;       /* the total of all groups of its kind */
    int64_t start_ns, end_ns;
    struct activity activity;
    const struct launched_work *launched; /* NULL where that is not known */
    int64_t counted_ns; /* the active time; for a region that launched work, that work's */
    int64_t sampled_ns; /* the part of that for which it has counters */
    double others_ns;   /* the GPU's work for other processes in that time */

    uint64_t spans_seen, failed;
    uint64_t executions, device_ns; /* of the commands that these calls enqueued */
    uint64_t bytes, transfer_ns;    /* of the transfers among those, or of its own */
    struct frame_parts frame;       /* where it is one */
    struct counter_total *counters; /* one for each of the survey's */
};

/* These take a stretch that meets the range. */
void span_group_add(struct span_group *group, const struct stretch *stretch, struct range range,
                    int64_t period_ns);
void span_group_add_counters(struct span_group *group, const struct span_survey *survey,
                             const struct stretch *stretch, struct range range,
                             const struct span_counter *counters, size_t count);
/* For a command that one of the group's calls enqueued. */
void span_group_add_execution(struct span_group *group, const struct stretch *stretch,
                              struct range range);

/* The values of BLOCK_SPANS: the metrics, then each counter and its coverage. */
enum { SPAN_VALUES_MAX = SPAN_METRIC_COUNT + 2 * COUNTER_KINDS_MAX };

/* Those that suit the maker's grouping, and the counters of `survey` unless that is NULL. */
bool span_columns_add(struct row_maker *maker, struct span_survey *survey, struct error *error);

/* Of a group with ranked durations. */
void span_group_measure(const struct span_group *group, struct value values[SPAN_METRIC_COUNT]);

/* Returns the flags of the group's row. */
unsigned int span_columns_fill(struct row_maker *maker, const struct span_group *group,
                               size_t counter_count, struct value values[SPAN_VALUES_MAX]);
