/* All that is added up for the spans with the same keys. Times in this file are the CPU's. */
#pragma once

#include "analysis/row_maker.h"
#include "analysis/spans/survey.h"

/* One of the counters that spans carry, over a group. */
struct counter_total {
    struct value sum; /* unknown for good once any part of it is */
    uint64_t spans, last_span;
    double weight, missed_weight;
};

/* A zeroed group is empty. */
struct span_group {
    struct keys keys;
    ARRAY(int64_t) durations; /* sorted */
    uint64_t total_ns;
    double peers_ns; /* that of all groups of its kind */
    int64_t start_ns, end_ns;
    int64_t active_ns;  /* in which at least one of them ran */
    int64_t overlap_ns; /* the part of that in which another name ran too */
    double others_ns;   /* the GPU's work for other processes in that time */

    /* Its share of the device's counters. `fractions` holds what is less than a whole interval. */
    int64_t sampled_ns;
    struct tally tally;
    double fractions[SLOTS_MAX];

    uint64_t spans_seen, failed;
    uint64_t executions, device_ns; /* of the commands that these calls enqueued */
    uint64_t bytes, transfer_ns;    /* of the transfers among those */
    struct counter_total *counters; /* one for each of the survey's */
};

/* Indexed by a part's `group`. NULL where that has no span. */
typedef ARRAY(struct span_group *) span_groups;

/* The values of BLOCK_SPANS: the metrics, then each counter and its coverage. */
enum { SPAN_VALUES_MAX = SPAN_METRIC_COUNT + 2 * COUNTER_KINDS_MAX };

/* Those that suit the maker's grouping, and the counters of `survey` unless that is NULL. */
bool span_columns_add(struct row_maker *maker, struct span_survey *survey, struct error *error);

/* Returns the flags of the group's row. */
unsigned int span_columns_fill(struct row_maker *maker, const struct span_group *group,
                               size_t counter_count, int64_t period_ns,
                               struct value values[SPAN_VALUES_MAX]);
