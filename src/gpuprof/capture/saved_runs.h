/* The recordings of one call of stat --save: NAME, or NAME.1, NAME.2 and so on. */
#pragma once

#include "gpuprof/capture/recording_file.h"

struct earlier_run {
    char *path;
    struct stat found;
};

/* Fill in the first four members of a zeroed one, which must then stay in place. */
struct saved_runs {
    const char *pattern; /* as the user gave it; NULL: nothing is saved */
    uint64_t repeats;    /* 0: one run, with no number */
    const struct capture_options *options;
    char *const *command;

    /* The first keeps its lock to the end, and so holds all the names against other calls. */
    struct recording_file first, later;
    ARRAY(struct earlier_run) earlier;
};

/*
 * Touches nothing, and fails if a recording would be `results`. When the first takes its name, what
 * an earlier call saved is hidden as .NAME.N.old, so that NAME.* is this call's alone.
 */
bool saved_runs_plan(struct saved_runs *saved, const struct output_file *results,
                     struct error *error);

/* Sets `*file` to where that run goes, counting from 1; to NULL if nothing is saved. */
bool saved_runs_next(struct saved_runs *saved, uint64_t number, struct recording_file **file,
                     struct error *error);

void saved_runs_close(struct saved_runs *saved);
