/*
 * Fills the slots of SUMSTEPS: values that are worked out for each step from one report to the
 * next, and then added up like any counter. A quotient of sums weighs each step by its divisor,
 * which is wrong where that is not the time: an idle GPU slows its clock.
 */
#pragma once

#include "counters/accumulate.h"
#include "metrics/program.h"

struct step_sums {
    struct program program; /* its outputs are the slots from FIRST_STEP_SLOT on */
    struct step_input {
        term_id slot;
        struct field_run run;
        size_t index; /* within the run */
    } inputs[COUNTER_SLOTS_MAX];
    size_t input_count;
};

/* Takes what it needs of `whole`, which must not be finished yet. Free its `program`. */
bool step_sums_init(struct step_sums *steps, const struct program *whole,
                    const struct oa_layout *layout, struct error *error);

/* Adds every step from `previous` through the run. One whose value is unknown adds nothing. */
void step_sums_add(struct step_sums *steps, const uint8_t *previous, struct report_run run,
                   struct counter_sums *sums);
