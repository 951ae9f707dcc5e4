/* What must hold of any capture from real silicon, whatever the GPU was doing. */
#pragma once

#include "analysis/row.h"

/* A capture of one total, and what the CPU's clock saw of it. */
struct trial {
    const struct result *result;
    int64_t starting_ns, started_ns; /* its first sample lies between these */
    int64_t asked_ns;                /* it was to last this long */
    int64_t ended_ns;                /* it was over by then */
};

enum outcome { OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_SKIP };

struct invariant {
    const char *name;
    enum outcome outcome;
    char figures[160];
};

enum { INVARIANT_COUNT = 6 };

void invariants_check(const struct trial *trial, struct invariant invariants[INVARIANT_COUNT]);
