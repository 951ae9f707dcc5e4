/* A result and its rows, kept in memory to be compared, averaged or shown later. */
#pragma once

#include "rows/sink.h"

/* Owns everything that its result and rows point to. A zeroed run is empty. */
struct run {
    struct result result;
    ARRAY(struct row) rows;
    ARRAY(void *) blocks;
    struct row_sink sink;
};

/* Adds a copy, which borrows the row's table. */
bool run_add(struct run *run, const struct row *row, struct error *error);

/* A sink that fills the run. The run may be moved once the sink has ended. */
struct row_sink *run_sink(struct run *run);

/* Hands the run to another sink, as an analysis would. */
bool run_replay(const struct run *run, struct row_sink *sink, struct error *error);

/* A copy that lasts as long as the run; zeros when `source` is NULL. NULL when memory runs out. */
void *run_keep(struct run *run, const void *source, size_t size);

void run_free(struct run *run);
