/* For how long each row's spans ran, and for how much of that others ran too. */
#pragma once

#include "analysis/spans/sweep.h"

/* The kinds of its pieces. A region within another on one thread is no other to it, nor to any. */
enum { PIECE_NESTED, PIECE_OUTERMOST };

/* A zeroed one has not run. */
struct activity {
    int64_t active_ns;  /* in which at least one of them ran */
    int64_t overlap_ns; /* the part of that in which another ran too */
    uint32_t depth;
};

/* Adds to the activity of each piece's row. False when memory runs out. */
bool overlap_measure(const piece_list *pieces, struct activity *rows);
