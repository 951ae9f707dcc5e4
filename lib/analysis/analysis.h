/* A recording's bytes in, rows out. Every command gets its numbers from here. */
#pragma once

#include "analysis/options.h"
#include "recording/input.h"
#include "rows/sink.h"

struct analysis;

struct analysis *analysis_new(const struct analysis_options *options, struct row_sink *rows,
                              struct error *error);

/* For a capture in progress. Windows reach the row sink as soon as they are over. */
struct record_sink *analysis_sink(struct analysis *analysis);

/* After the sink's last byte. Fails with ERROR_MEASURE when there was no data. */
bool analysis_finish(struct analysis *analysis, struct error *error);

/* Instead of the two above: all of a file or pipe. `progress` may be NULL. */
bool analysis_read(struct analysis *analysis, int fd, struct progress *progress,
                   struct error *error);

/* That of the first GPU that is shown, as far as it has come. */
const struct result *analysis_result(const struct analysis *analysis);

/* Those of all its GPUs so far, even after a failure. They last until the next call. */
const struct warnings *analysis_warnings(struct analysis *analysis);

void analysis_free(struct analysis *analysis);
