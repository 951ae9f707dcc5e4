/*
 * Any number of the program's marks in bounded memory. While they fit, each is kept as it is. Then
 * the short ones of a name that start in one cell of time become one piece, and cells double.
 */
#pragma once

#include "base/key_index.h"
#include "rows/mark.h"

/* Further lanes share one for each kind, and further names become one. */
enum { LANES_MAX = 48, LANE_NAMES_MAX = 4096, LANE_NAME_BYTES_MAX = 512 << 10 };

/* Stands for all the names that are not kept apart. The others count from 1. */
enum { NAME_OF_OTHERS = 0 };

struct piece_of_lane {
    int64_t start_ns, end_ns;
    double busy_ns; /* the sum of its marks' lengths */
    uint64_t count;
    uint32_t frame; /* its number, if it is one frame */
    uint16_t lane, name;
};

struct program_lane {
    enum mark_kind kind;
    char title[160];
};

/* Start with `pieces_max` set and the rest zero. */
struct lanes {
    size_t pieces_max;
    ARRAY(struct piece_of_lane) pieces;
    ARRAY(struct program_lane) list;
    struct key_index identities; /* of the lanes */
    struct key_index names;
    ARRAY(size_t) latest; /* for each name: the place of a piece that its next mark may join */
    uint64_t marks;
    int64_t cell_ns;  /* a power of two; 0 while nothing has been joined */
    size_t names_max; /* 0 until the first mark */
    size_t name_bytes;
    bool folds_names, folds_lanes;
};

/* False when memory runs out. */
bool lanes_add(struct lanes *lanes, const struct mark *mark);

/* After the last mark. Orders the pieces by lane, then by start, and the longer first. */
void lanes_settle(struct lanes *lanes);

void lanes_free(struct lanes *lanes);
