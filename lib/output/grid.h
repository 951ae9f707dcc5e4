/* Lays out rows of cells in aligned columns that fit the terminal. Every table goes through it. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "output/terminal.h"
#include "rows/elision.h"

enum grid_align {
    GRID_LEFT,
    GRID_RIGHT,
    GRID_QUANTITY, /* "1.21 GHz": the numbers end in one place and the units start in one */
};

/* What becomes of a column when the terminal is too narrow. */
enum grid_squeeze {
    GRID_KEEP,
    GRID_CUT,
    GRID_NAME,   /* the program's names, which stay distinct: see rows/elision.h */
    GRID_DROP,   /* where cutting the others is not enough */
    GRID_EXTRA,  /* gets what room the others leave, and is dropped if that is too little */
    GRID_FOLLOW, /* stays or goes with the column before it */
};

struct grid_column {
    const char *heading; /* NULL in every column: no heading line */
    enum grid_align align;
    enum grid_squeeze squeeze;
};

struct grid_cell {
    char *text;
    enum style style;
    bool spans_line;
    uint8_t indent; /* of a GRID_NAME */
};

/* Start with {.columns = ..., .column_count = ...}. */
struct grid {
    const struct grid_column *columns;
    size_t column_count;
    ARRAY(struct grid_cell) cells;
    struct elisions *names; /* to keep those of the first column beyond the printing; or NULL */
    bool out_of_memory;
    size_t dropped;       /* once printed: the GRID_DROP columns that did not fit */
    size_t first_dropped; /* the number of the leftmost of them, or else of all columns */
};

/* Adds the next cell, left to right and then down. Its text is cleaned. */
void grid_add(struct grid *grid, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Sets in the name that was added last, by so many levels of a tree. */
void grid_indent(struct grid *grid, size_t depth);

/* Between rows: a line that is not part of the columns, such as a group's name. */
void grid_add_line(struct grid *grid, enum style style, const char *text);

/* Prints the grid and frees its cells. */
bool grid_print(struct grid *grid, const struct terminal *terminal, struct error *error);
