/* JSON keeps figures, not counters, so it cannot follow when the making of a metric is mended. */
#pragma once

#include "gate/evidence.h"

/* JSON's "definitions". A file without that key is of the first. */
enum {
    DEFINITIONS_OF_BUSY_TIME = 2,
    DEFINITIONS_OF_ATTRIBUTION,
    METRIC_DEFINITIONS = DEFINITIONS_OF_ATTRIBUTION,
};

/* The rows that are about to be compared, by the definitions that made them. Start zeroed. */
struct definitions_met {
    struct rows_met {
        const struct evidence *evidence; /* NULL: there are none */
        bool clock_may_have_varied, may_have_traced_kernels;
    } by_number[METRIC_DEFINITIONS + 1];
};

void definitions_meet(struct definitions_met *met, const struct evidence *evidence,
                      const struct row *row);

/* Fills `reason` and gives true when the same work would give those rows different figures. */
bool definitions_differ(const struct definitions_met *met, const struct column *column,
                        char reason[REASON_SIZE]);
