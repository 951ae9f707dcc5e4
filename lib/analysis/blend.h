/*
 * Turns the sums of a GPU's sets into one list of metrics. Where the sets took turns, a count is
 * scaled to the whole time, and a metric that several have is made from all of them.
 */
#pragma once

#include "analysis/doubt.h"
#include "analysis/tally.h"

struct blend;

/* It borrows the header's sets, of which there must be one at least. */
struct blend *blend_new(const struct recording_header *header, struct error *error);

/* These two take NULL, which has no set. */
size_t blend_set_count(const struct blend *blend);
struct evaluator *blend_evaluator(const struct blend *blend, size_t set);

/* Those of the sets, each name once, and with several sets the coverage of each. */
const struct column *blend_columns(const struct blend *blend, size_t *count);

/* Each has an entry for each set. */
struct blend_sums {
    const struct tally *tallies;
    const struct counter_doubt *const *doubts; /* each NULL where its tally is exact; or NULL */
    int64_t whole_ns; /* to which turns are scaled; 0: all of theirs, with the switches */
};

/* The time that the values stand for. */
int64_t blend_measured_ns(const struct blend *blend, const struct blend_sums *sums);

/* As estimator_run(). `uncertainties` are filled only with `doubts`. */
void blend_run(struct blend *blend, const struct blend_sums *sums, struct value *values,
               struct value *uncertainties);

void blend_free(struct blend *blend);
