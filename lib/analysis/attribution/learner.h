/*
 * Makes the model from the intervals, which it must be given twice for each fit: for rates,
 * then for noise. It fits again while that finds a better offset between the clocks.
 */
#pragma once

#include "analysis/attribution/model.h"
#include "decode/listener.h"
#include "recording/header.h"

struct learner;

/* NULL when memory runs out. */
struct learner *learner_new(const stretch_list *stretches, const struct stream *stream,
                            int64_t period_ns);

/* Whether it wants all the intervals (again). */
bool learner_is_learning(const struct learner *learner);

/* As a decode_listener's. */
int64_t learner_join_until(const struct learner *learner, int64_t ns);

/* These two are false when memory runs out. The second follows the last interval. */
bool learner_take(struct learner *learner, const struct interval *interval);
bool learner_end_round(struct learner *learner);

/* Once it has learnt. */
const struct model *learner_model(const struct learner *learner);

void learner_free(struct learner *learner);
