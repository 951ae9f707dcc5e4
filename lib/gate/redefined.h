/* JSON keeps figures, not counters, so it cannot follow when a metric's equation is mended. */
#pragma once

#include "gate/evidence.h"

/* JSON's "definitions". A file without that key is of the first. */
enum { METRIC_DEFINITIONS = 2 };

/* The rows that are about to be compared, by the definitions that made them. Start zeroed. */
struct definitions_met {
    struct {
        const struct evidence *evidence;
        bool clock_may_have_varied;
    } first, current;
};

void definitions_meet(struct definitions_met *met, const struct evidence *evidence,
                      const struct row *row);

/* Fills `reason` and gives true when the same work would give those rows different figures. */
bool definitions_differ(const struct definitions_met *met, const struct column *column,
                        char reason[REASON_SIZE]);
