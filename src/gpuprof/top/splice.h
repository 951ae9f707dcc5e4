/* Makes one stream of the rows of captures that follow one another. */
#pragma once

#include "analysis/analysis.h"
#include "output/output.h"

struct splice {
    struct row_sink sink;
    struct output *output;
    bool is_live; /* a recording passes unchanged */
    bool has_begun, has_failed;
    int64_t zero_ns; /* that of the first capture, from which all times count */

    /* The splice's own. */
    bool had_several, is_resumed;
    struct analysis *first; /* kept for its tables, where the output cannot take others */
    ARRAY(struct value) values;
    struct result result; /* as the output gets it */
};

/* It must stay in place. */
void splice_open(struct splice *splice, struct output *output, bool is_live);

/* Whether the output has room only for the GPUs and the columns that it began with. */
bool splice_keeps_columns(const struct splice *splice);

/* Between two captures. It takes the analysis of the one that has ended, and frees it. */
bool splice_resume(struct splice *splice, struct analysis *ended, struct error *error);

void splice_close(struct splice *splice);
