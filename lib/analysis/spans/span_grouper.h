/* What the groupers share whose rows are made of spans: counters, flags and their warnings. */
#pragma once

#include "analysis/attribution/shares.h"
#include "analysis/grouper.h"
#include "analysis/regions/owners.h"
#include "analysis/spans/flag_notes.h"
#include "analysis/spans/group.h"

/* The first member of the real thing. */
struct span_grouper {
    struct grouper grouper;
    struct stretch_rows rows;
    size_t row_count;
    struct activities activities;
    struct owners owners;           /* where rows may be of regions */
    struct launched_work *launched; /* then one for each row; else NULL */
    struct shares *shares[STREAMS_MAX];
    size_t set_count; /* 0 where rows take no counters */
    struct flag_notes notes;
};

/* For a grouper_kind, whose own functions may call them. */
bool span_grouper_start(struct grouper *grouper, struct error *error);
int64_t span_grouper_join_until(const struct grouper *grouper, int64_t ns);
bool span_grouper_interval(struct grouper *grouper, const struct interval *interval,
                           struct error *error);
bool span_grouper_loss(struct grouper *grouper, int64_t ns, struct losses losses,
                       struct error *error);
void span_grouper_free(struct grouper *grouper);

/* The GPU's work for other processes during that stretch; 0 where rows take no counters. */
double span_grouper_others_ns(const struct span_grouper *spans, const struct stretch *stretch);

/* When the row of that stretch has all its counters: a region's work may end after it. */
int64_t span_grouper_end_ns(const struct span_grouper *spans, const struct stretch *stretch);

/* Once for a row, when its time is over. The row's values last until the next call. */
bool span_grouper_fill(struct span_grouper *spans, struct span_group *group, uint32_t number,
                       struct row *row, struct error *error);

/* After the last row. */
void span_grouper_warn(struct span_grouper *spans);

/* The keys `name` and `kind`. */
struct keys span_keys(const struct span_survey *survey, span_name name, enum span_kind kind);
