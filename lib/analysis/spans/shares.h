/* Gives each group of spans its share of the counters: of each interval, in proportion to time. */
#pragma once

#include "analysis/spans/group.h"

/* A zeroed one is empty. */
struct span_shares {
    /* The time in which each name was active, by start. Those of one name do not touch. */
    ARRAY(struct stretch) pieces;
    size_t next;                /* the first piece that no interval has reached */
    ARRAY(struct stretch) open; /* those that the latest interval reached */
    ARRAY(size_t) latest;       /* for each name, its last piece plus one */
    ARRAY(int64_t) shared_ns;   /* for each name, its part of the interval in hand */
    struct losses losses;       /* since the latest interval */
};

/* Spans must come by start. False when memory runs out. */
bool span_shares_add(struct span_shares *shares, struct stretch span);

/* After the last span: works out each group's active and overlapping time. */
void span_shares_settle(const struct span_shares *shares, const span_groups *groups);

/* Intervals must come in order, and one step each. */
bool span_shares_take(struct span_shares *shares, const span_groups *groups,
                      const struct interval *interval);

/* The group's sums, with the fractions rounded in. */
struct tally span_shares_tally(const struct span_group *group);

void span_shares_free(struct span_shares *shares);
