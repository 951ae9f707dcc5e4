/* What a user asks of a recording. */
#pragma once

#include "analysis/spans/split.h"
#include "decode/decoder.h"

/* Zeroed, they ask for one total of every metric. What they point to must outlive the analysis. */
struct analysis_options {
    struct decode_options decode;
    enum grouping by;
    struct span_split split;
    int64_t interval_ns;        /* a row for each window of this length */
    int64_t from_ns, to_ns;     /* from time zero; 0: from the start, and to the end */
    const char *const *metrics; /* lists of names and globs, as -c takes them */
    size_t metric_count;
    bool may_have_no_rows; /* a grouping by span that finds none is then no failure */
};
