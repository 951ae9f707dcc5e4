/* Goes through the starts and ends of pieces of time, in order. */
#pragma once

#include <stdint.h>

#include "base/long_list.h"

struct piece {
    int64_t start_ns, end_ns;
    uint32_t kind, row; /* the user's own */
};

typedef LONG_LIST(struct piece) piece_list;

/* Brings them in order of their starts. False when memory runs out. */
bool pieces_sort(piece_list *pieces);

struct open_piece {
    struct piece piece;
    double mark; /* the user's own */
};

/* Start with {pieces}, which must be sorted. */
struct sweep {
    const piece_list *pieces;
    size_t next;
    ARRAY(struct open_piece) open; /* a heap: the first is the next to end */
};

/* The time of the next start or end; INT64_MAX when there is none. */
int64_t sweep_peek(const struct sweep *sweep);

/* Whether that is an end. One piece ends before another starts at the same time. */
bool sweep_meets_end(const struct sweep *sweep);

/* Passes the start that is next, with a mark of 0. NULL when memory runs out. */
struct open_piece *sweep_open(struct sweep *sweep);

/* Passes the end that is next. */
struct open_piece sweep_close(struct sweep *sweep);

/* Passes whichever is next, and gives its piece. False when memory runs out. */
bool sweep_pass(struct sweep *sweep, struct piece *piece);

/* Leaves it at its beginning. */
void sweep_free(struct sweep *sweep);
