/* Watches a capture in short windows, for the first in which a rule is true. */
#pragma once

#include "analysis/analysis.h"
#include "gate/rule.h"

/* The capture's records go to analysis_sink(). It points into itself, so it must stay in place. */
struct trigger {
    const struct rule *rule;
    struct analysis *analysis;
    struct row_sink windows;
    bool fired;
    int64_t fired_ns; /* the end of that window */
};

/* Parses a struct rule that can be tested on a window. */
bool option_trigger(const char *text, void *field, struct error *error);

/* Borrows the rule. Fails if its metric is not among the header's, or has another kind of unit. */
bool trigger_open(struct trigger *trigger, const struct rule *rule,
                  const struct recording_header *header, int64_t window_ns, struct error *error);

void trigger_close(struct trigger *trigger);
