/* Intel's equation language: words in reverse Polish order, such as "A 7 READ 100 UMUL". */
#pragma once

#include "metrics/program.h"

enum { EQUATION_STACK_MAX = 64 };

struct equation_scope {
    struct program *program;
    const struct gpu *gpu;
    /*
     * The reports to be read, and those that the set is meant for. A counter that only the second
     * has is unknown; one that neither has is a mistake. Both are NULL in a condition.
     */
    const struct oa_layout *layout, *intended_layout;
    const char *sampled;  /* the set's; NULL in a condition */
    size_t step_sums_max; /* how many the program may hold */
    /* Gives the term of a $Name that is no variable. NULL where metrics have no place. */
    bool (*find_metric)(struct equation_scope *scope, const char *name, term_id *term,
                        struct error *error);
};

/* Compiles the first `length` bytes of `text`. */
bool equation_compile(struct equation_scope *scope, const char *text, size_t length, term_id *term,
                      struct error *error);

enum availability { UNAVAILABLE, AVAILABLE, AVAILABILITY_UNKNOWN };

/* Whether a condition holds on `gpu`. NULL always does. */
bool equation_test(const char *condition, const struct gpu *gpu, enum availability *availability,
                   struct error *error);
