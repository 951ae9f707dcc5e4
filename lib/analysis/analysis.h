/* A recording's bytes in, rows out. Every command gets its numbers from here. */
#pragma once

#include "decode/decoder.h"
#include "recording/input.h"
#include "rows/row.h"

/* Zeroed options ask for one total of every metric. What they point to must outlive the analysis.
 */
struct analysis_options {
    struct decode_options decode;
    enum grouping by;
    int64_t interval_ns;        /* a row for each window of this length */
    size_t windows_max;         /* or else, for at most so many windows of a round length */
    int64_t from_ns, to_ns;     /* from time zero; `to_ns` 0: to the end */
    const char *const *metrics; /* lists of names and globs, as -c takes them */
    size_t metric_count;
    bool may_have_no_rows; /* a grouping by span that finds none is then no failure */
    bool sink_takes_spans; /* the analysis sets it */
};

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

/* Has its warnings even after a failure. */
const struct result *analysis_result(const struct analysis *analysis);

void analysis_free(struct analysis *analysis);
