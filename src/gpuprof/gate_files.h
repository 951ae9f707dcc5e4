/* The files that check and diff read and write. */
#pragma once

#include "analysis/gate/evidence.h"
#include "gpuprof/definition_options.h"
#include "output/output.h"

/* What is not given is zero. */
struct gate_file_options {
    struct definition_options definitions;
    bool wants[GROUPING_COUNT]; /* a recording is analysed once for each */
    const char *output;
};

/*
 * Adds a RUN, a recording or JSON, to the list and prints its warnings. "-" is standard input.
 * A recording with no data is no failure: its evidence says so.
 */
bool gate_load_run(evidence_list *list, const char *path, const struct gate_file_options *options,
                   struct error *error);

typedef ARRAY(char) file_text;

/* All of a rules file. The caller frees `text`, also after a failure. */
bool gate_load_text(file_text *text, const char *path, const struct gate_file_options *options,
                    struct error *error);

/* Between these two, write to the output's stream. Always end with output_close(). */
bool gate_output_begin(struct output *output, const char *path, struct error *error);
bool gate_output_end(struct output *output, struct error *error);
