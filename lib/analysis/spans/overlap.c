/*
 * A row with M pieces open is overlapped while more than M outermost ones are. So one clock for
 * each M serves all rows, and each start or end touches only one of those clocks.
 */
#include "analysis/spans/overlap.h"

#include "analysis/spans/sweep.h"

enum { PIECE_NESTED, PIECE_OUTERMOST };

/* Spans overlap only those of their kind in the same place. A label is not in a thread's. */
enum { PLACE_ELSEWHERE = 1, PLACE_LABEL = 2, PLACE_COUNT = 4 };

struct crowd {
    size_t count; /* of the outermost pieces that are open */
    /* For each M, the time so far with more than M. While it runs, less the present time. */
    ARRAY(int64_t) clocks;
};

static int64_t time_above(const struct crowd *crowd, size_t level, int64_t ns)
{
    return level < crowd->clocks.count
               ? crowd->clocks.items[level] + (crowd->count > level ? ns : 0)
               : 0;
}

/* Books the row's time up to `ns` with a sign of 1, and opens a new account with -1. */
static void book(struct activity *row, const struct crowd *crowd, int64_t ns, int sign)
{
    row->active_ns += row->depth ? sign * ns : 0;
    row->overlap_ns += row->depth ? sign * time_above(crowd, row->depth, ns) : 0;
}

static bool pass_edge(struct sweep *sweep, struct crowd *crowd, struct activities *rows, int64_t ns)
{
    bool ends = sweep_meets_end(sweep);
    struct piece piece;
    if (!sweep_pass(sweep, &piece) ||
        (crowd->clocks.count == crowd->count && !array_append(&crowd->clocks)))
        return false;
    struct activity *row = activity_of(rows, piece.row);
    book(row, crowd, ns, 1);
    row->depth = ends ? row->depth - 1 : row->depth + 1;
    if (piece.kind == PIECE_OUTERMOST && ends)
        crowd->clocks.items[--crowd->count] += ns;
    else if (piece.kind == PIECE_OUTERMOST)
        crowd->clocks.items[crowd->count++] -= ns;
    book(row, crowd, ns, -1);
    return true;
}

static bool measure_pieces(const piece_list *pieces, struct activities *rows)
{
    struct sweep sweep = {.pieces = pieces};
    struct crowd crowd = {0};
    bool has_room = true;
    for (int64_t ns; has_room && (ns = sweep_peek(&sweep)) < INT64_MAX;)
        has_room = pass_edge(&sweep, &crowd, rows, ns);
    sweep_free(&sweep);
    array_free(&crowd.clocks);
    return has_room;
}

/* A region that calls itself is open once. Only so many levels are searched, to bound the time. */
static bool recurses(const struct stretch_rows *rows, const struct stretch *inner)
{
    enum { LEVELS_MAX = 100 };
    uint32_t parent = inner->parent;
    for (size_t level = 0; parent && level < LEVELS_MAX; level++) {
        struct stretch outer = long_at(rows->stretches, parent - 1);
        parent = outer.parent;
        if (stretch_row(rows, &outer) == stretch_row(rows, inner))
            return true;
    }
    return false;
}

static bool list_pieces(const struct stretch_rows *rows,
                        piece_list pieces[SPAN_KIND_COUNT][PLACE_COUNT])
{
    LONG_FOREACH (stretch, rows->stretches) {
        if (stretch->kind == SPAN_CALL || !stretch_rows_have(rows, stretch))
            continue;
        struct range time = stretch_within(stretch, rows->range);
        struct piece piece = {time.from_ns, time.to_ns,
                              stretch->parent ? PIECE_NESTED : PIECE_OUTERMOST,
                              stretch_row(rows, stretch)};
        size_t place = stretch->is_elsewhere * PLACE_ELSEWHERE | stretch->is_label * PLACE_LABEL;
        if (!recurses(rows, stretch) && time.from_ns < time.to_ns &&
            !long_append(&pieces[stretch->kind][place], &piece))
            return false;
    }
    return true;
}

bool overlap_measure(const struct stretch_rows *rows, size_t row_count,
                     struct activities *activities)
{
    piece_list pieces[SPAN_KIND_COUNT][PLACE_COUNT] = {0};
    bool has_room = rows->are_single
                        ? long_fill(&activities->of_singles, row_count)
                        : (activities->of_groups =
                               calloc(row_count + 1, sizeof *activities->of_groups)) != NULL;
    has_room = has_room && list_pieces(rows, pieces);
    for (enum span_kind kind = 0; kind < SPAN_KIND_COUNT; kind++)
        for (size_t place = 0; place < PLACE_COUNT; place++) {
            has_room = has_room && measure_pieces(&pieces[kind][place], activities);
            long_free(&pieces[kind][place]);
        }
    return has_room;
}

void activities_free(struct activities *activities)
{
    free(activities->of_groups);
    long_free(&activities->of_singles);
}
