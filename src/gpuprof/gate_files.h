/* The files that check and diff read and write. */
#pragma once

#include "file/file.h"
#include "gate/gate.h"
#include "gpuprof/definition_options.h"

/* What is not given is zero. */
struct gate_file_options {
    struct definition_options definitions;
    bool wants[GROUPING_COUNT]; /* a recording is analysed once for each */
    const char *output;
};

#define GATE_DEVICE_HELP "the GPU to read in every file, by PCI address or its number there"

#define GATE_OUTPUT_HELP                                                                           \
    "write to FILE, in which %p is the pid and %q{NAME} a variable; - is standard output"

/*
 * Adds a RUN, a recording or JSON, to the list and prints its warnings. "-" is standard input.
 * A recording with no data is no failure: its evidence says so.
 */
bool gate_load_run(evidence_list *list, const char *path, const struct gate_file_options *options,
                   struct error *error);

/*
 * For what `path` added to the list, from `first` on, unless it is a baseline: an earlier run
 * cannot stand in for a later one that failed.
 */
void gate_warn_if_outdated(evidence_list *list, size_t first, const char *path);

bool gate_load_rules(rule_list *rules, const char *path, struct error *error);

/* Fails if the output would destroy any of them. */
bool gate_output_spares(struct output_file *output, const char *const *paths, size_t count,
                        struct error *error);

/* Withdraw after a failure: an earlier report would pass for this one. */
void gate_output_close(struct output_file *output, bool withdraws);
