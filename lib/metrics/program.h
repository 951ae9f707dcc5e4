/*
 * Straight-line code for a set's equations. Building it folds constants and shares equal terms.
 * It runs in 64 bits; only a row that overflows or divides an integer by zero runs again in full.
 * Several rows run side by side, each in a lane, so that no step waits for the one before it.
 */
#pragma once

#include "base/key_index.h"
#include "counters/layout.h"
#include "metrics/number.h"

enum { PROGRAM_LANES = 16 };

/* Names a result. The first SLOTS_MAX terms are the summed counters. */
typedef uint32_t term_id;

struct step {
    enum operation operation;
    term_id result, left, right;
};

struct term {
    struct number number; /* of a constant, and of any term during a full run */
    bool is_constant, is_real, is_needed, is_withheld;
};

struct program_output {
    term_id term;
    bool is_real;
};

union cell {
    uint64_t integer;
    double real;
};

/* Running out of memory is remembered, and reported by program_finish(). */
struct program {
    ARRAY(struct term) terms;
    ARRAY(struct step) steps;
    ARRAY(struct program_output) outputs;
    struct key_index known_terms;
    /* Each sets a slot of SUMSTEPS, and follows that many of `steps`. Only one step runs them. */
    struct summand {
        struct step step;
        size_t position;
    } summands[STEP_SLOTS_MAX];
    size_t summand_count;
    union cell (*cells)[PROGRAM_LANES]; /* for each term */
    bool is_wide[PROGRAM_LANES];
    bool has_wide_constant, withholds, out_of_memory;
};

bool program_init(struct program *program, struct error *error);

term_id program_constant(struct program *program, struct number number);

/* Converts the operands to what the operation takes. */
term_id program_apply(struct program *program, enum operation operation, term_id left,
                      term_id right);

term_id program_convert(struct program *program, term_id term, bool to_real);

/*
 * The sum of `term`, rounded to an integer, over the steps from report to report. Takes one of
 * the STEP_SLOTS_MAX, which the caller counts.
 */
term_id program_sum_over_steps(struct program *program, term_id term);

/* Makes `term` the next of the values that program_results() gives. */
void program_add_output(struct program *program, term_id term);

bool program_finish(struct program *program, struct error *error);

/* A finished program that gives the summands of `whole`, from the counters of a single step. */
bool program_for_one_step(struct program *program, const struct program *whole,
                          struct error *error);

/* Runs its first `count` lanes, whose cells the caller has filled, and adds the known results. */
void program_add_up(struct program *program, size_t count, uint64_t *sums);

/* Load the first `count` lanes, run them, and take the results of each. */
void program_load(struct program *program, size_t lane, const struct counter_sums *sums);
void program_run(struct program *program, size_t count);
void program_results(struct program *program, size_t lane, struct value *values);

/* From now on, every result that is made from that counter is unknown. */
void program_withhold(struct program *program, size_t slot);

void program_free(struct program *program);
