/*
 * Finds the time in which the GPU worked, between a program's start-up and its exit. It keeps the
 * sums of a bounded number of slices of time, which grow longer as the recording does.
 */
#pragma once

#include "analysis/grouper.h"

struct time_slice {
    int64_t covered_ns; /* by readings */
    struct timed_sum throttled;
    struct timed_sum engine_busy[ENGINES_MAX]; /* in the order of the outlet's usage */
};

/* A zeroed one is empty. Free its two arrays, which start with the selected range. */
struct stretch_finder {
    unsigned int doublings;
    ARRAY(struct time_slice) slices;
    tally_list tallies; /* a group for each */
};

/* As a grouper's. */
int64_t stretch_finder_join_until(const struct stretch_finder *finder, const struct outlet *outlet,
                                  int64_t ns);

/* These two are false when memory runs out. */
bool stretch_finder_add_interval(struct stretch_finder *finder, const struct outlet *outlet,
                                 const struct interval *interval);
bool stretch_finder_add_reading(struct stretch_finder *finder, const struct outlet *outlet,
                                const struct reading *reading);

/* The sums of a stretch, whose times count from time zero. There is nothing to free. */
struct working_stretch {
    struct range range;
    struct tally tallies[STREAMS_MAX];
    struct usage usage; /* only the engines and the throttling */
};

/*
 * Leaves the range empty where the GPU worked for most of the time, or hardly at all. It has the
 * grouper's maker fill rows.
 */
bool stretch_finder_find(const struct stretch_finder *finder, const struct grouper *grouper,
                         struct working_stretch *stretch, struct error *error);
