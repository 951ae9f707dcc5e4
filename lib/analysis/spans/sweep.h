/* Goes through the starts and ends of pieces of time, in order. */
#pragma once

#include <stdint.h>

#include "base/long_list.h"

struct piece {
    int64_t start_ns, end_ns;
    uint32_t kind, row; /* the user's own */
};

typedef LONG_LIST(struct piece) piece_list;

/* These two are false when memory runs out. The second brings them in order of their starts. */
bool pieces_add(piece_list *pieces, const struct piece *piece);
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

static inline int64_t sweep_end_at(const struct sweep *sweep, size_t place)
{
    return place < sweep->open.count ? sweep->open.items[place].piece.end_ns : INT64_MAX;
}

static inline int64_t sweep_next_start(const struct sweep *sweep)
{
    return sweep->next < sweep->pieces->count ? long_at(sweep->pieces, sweep->next).start_ns
                                              : INT64_MAX;
}

/* The time of the next start or end; INT64_MAX when there is none. */
static inline int64_t sweep_peek(const struct sweep *sweep)
{
    int64_t start_ns = sweep_next_start(sweep), end_ns = sweep_end_at(sweep, 0);
    return MIN(start_ns, end_ns);
}

/* Whether that is an end. One piece ends before another starts at the same time. */
static inline bool sweep_meets_end(const struct sweep *sweep)
{
    return sweep->open.count && sweep_end_at(sweep, 0) <= sweep_next_start(sweep);
}

/* Passes the start that is next, with a mark of 0. NULL when memory runs out. */
struct open_piece *sweep_open(struct sweep *sweep);

/* Passes the end that is next. */
struct open_piece sweep_close(struct sweep *sweep);

/* Passes whichever is next, and gives its piece. False when memory runs out. */
bool sweep_pass(struct sweep *sweep, struct piece *piece);

/* Leaves it at its beginning. */
void sweep_free(struct sweep *sweep);
