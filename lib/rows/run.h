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

/* A sink for one GPU that fills the run. The run may be moved once the sink has ended. */
struct row_sink *run_sink(struct run *run);

/* Hands those of one measurement, one for each GPU, to another sink as an analysis would. */
bool run_replay(const struct run *runs, size_t count, struct row_sink *sink, struct error *error);

typedef ARRAY(struct run) run_list;

/* A run for each GPU of one measurement. A zeroed one has none. */
struct gpu_runs {
    run_list runs;
    struct row_sink sink;
};

struct row_sink *gpu_runs_sink(struct gpu_runs *runs);

void run_list_free(run_list *runs);

/* A copy that lasts as long as the run; zeros when `source` is NULL. NULL when memory runs out. */
void *run_keep(struct run *run, const void *source, size_t size);

void run_free(struct run *run);
