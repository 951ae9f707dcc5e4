/* Analyses a recording that the user named. */
#pragma once

#include "analysis/analysis.h"

#define DEFAULT_RECORDING "gpuprof.data"

/* "-" is standard input. Returns the descriptor, or -1. */
int recording_open(const char *path, struct error *error);

/*
 * Sends its rows to `rows` and prints its warnings. A long read shows its progress on a terminal,
 * unless rows are printed there meanwhile. Errors are prefixed with the recording's name.
 */
bool recording_analyse(const char *path, const struct analysis_options *options,
                       struct row_sink *rows, bool rows_share_terminal, struct error *error);
