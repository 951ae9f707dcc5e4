/* All that is added up for the spans of one name. Times in this file are the CPU's. */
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
    const char *name;
    struct span_part part;
    ARRAY(int64_t) durations; /* sorted */
    uint64_t total_ns;
    int64_t start_ns, end_ns;
    int64_t active_ns;  /* in which at least one of them ran */
    int64_t overlap_ns; /* the part of that in which another name ran too */

    /* Its share of the device's counters. `fractions` holds what is less than a whole interval. */
    int64_t sampled_ns;
    struct tally tally;
    double fractions[SLOTS_MAX];

    uint64_t spans_seen, failed;
    uint64_t executions, device_ns; /* of the commands that these calls enqueued */
    uint64_t bytes, transfer_ns;    /* of the transfers among those */
    struct counter_total *counters; /* one for each of the survey's */
};

/* Indexed by span_name. NULL where that name has no span. */
typedef ARRAY(struct span_group *) span_groups;

/* The columns that a span grouping adds to its rows. They depend on the survey's counters. */
struct span_columns {
    const struct span_survey *survey;
    size_t first; /* among the maker's */
    bool has_samples;
    ARRAY(char *) texts;
};

/* Whether that is one of them, counters aside. */
bool span_columns_have(const char *name);

/* Adds them to the maker's. `columns` starts with its survey set and the rest zero. */
bool span_columns_add(struct span_columns *columns, struct row_maker *maker, struct error *error);

/* Puts the group's values where the maker's next row takes them from. Returns the row's flags. */
unsigned int span_columns_fill(const struct span_columns *columns, const struct span_group *group,
                               int64_t period_ns, struct row_maker *maker);

void span_columns_free(struct span_columns *columns);
