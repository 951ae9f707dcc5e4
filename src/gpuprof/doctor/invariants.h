/* What must hold of a capture from real silicon. */
#pragma once

#include "rows/run.h"

/* A capture, and what the CPU's clock saw of it. */
struct trial {
    const struct run *run;
    int64_t starting_ns, started_ns; /* its first sample lies between these */
    int64_t asked_ns;                /* it was to last this long */
    int64_t ended_ns;                /* it was over by then */
};

enum check_result { CHECK_PASS, CHECK_FAIL, CHECK_SKIP };

struct invariant {
    const char *name;
    enum check_result outcome;
    char figures[160];
};

#define SAY(invariant, ...)                                                                        \
    text_append((invariant)->figures, sizeof(invariant)->figures, __VA_ARGS__)

static inline enum check_result passes_if(bool holds)
{
    return holds ? CHECK_PASS : CHECK_FAIL;
}

/* A list of these ends with a zeroed one. */
struct invariant_check {
    const char *name;
    enum check_result (*check)(const struct trial *trial, struct invariant *invariant);
};

/* For a capture of a set length; for any; and for one of the known kernels, by kernel. */
extern const struct invariant_check timing_checks[], plausibility_checks[], known_kernel_checks[];

struct invariant invariant_check(const struct invariant_check *check, const struct trial *trial);
