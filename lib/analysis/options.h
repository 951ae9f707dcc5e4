/* What a user asks of a recording. */
#pragma once

#include "analysis/spans/split.h"
#include "decode/decoder.h"
#include "rows/selection.h"

/* Zeroed, they ask for one total of every metric. What they point to must outlive the analysis. */
struct analysis_options {
    struct decode_options decode;
    enum grouping by;
    struct span_split split;
    int64_t interval_ns;    /* a row for each window of this length */
    int64_t from_ns, to_ns; /* from time zero; 0: from the start, and to the end */
    struct metric_choice metrics;
    const char *device;    /* the GPUs of the recording, as roll_choose() takes them */
    bool waits_for_end;    /* no row is sent in the first read */
    bool may_have_no_rows; /* a grouping by span that finds none is then no failure */
};
