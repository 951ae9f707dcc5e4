/* A metric set compiled for one GPU: turns summed counters into metric values. */
#pragma once

#include "metrics/metric_set.h"
#include "metrics/step_sums.h"

struct evaluator;

/* Refuses equations that are malformed, cyclic or too deep, by file and line. Borrows `set`. */
struct evaluator *evaluator_new(const struct metric_set *set, const struct gpu *gpu,
                                const struct oa_layout *layout, struct error *error);

/* The metrics available on this GPU in the set's order, then the common names that it lacked. */
const struct column *evaluator_columns(const struct evaluator *evaluator, size_t *count);

/* Gives one value a column. */
void evaluator_run(struct evaluator *evaluator, const struct counter_sums *sums,
                   struct value *values);

/* For running many rows at once. */
struct program *evaluator_program(struct evaluator *evaluator);

/* What the decoder must add to the sums that this evaluator is given. NULL for NULL. */
struct step_sums *evaluator_step_sums(struct evaluator *evaluator);

void evaluator_free(struct evaluator *evaluator);
