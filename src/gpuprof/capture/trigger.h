/* --trigger: tests a rule on each window of a capture, until it holds. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/spans/watch.h"
#include "gate/rule.h"

/* A zeroed one is not armed, and never fires. It must stay in place. */
struct trigger {
    const struct rule *rule;
    bool has_fired;
    int64_t fired_ns; /* the end of the first window in which the rule was true */

    /* One of the two makes the windows. */
    struct analysis *of_gpu;
    struct span_watch *of_program;
    struct row_sink windows;
};

/* `window_ns` may be 0. Fails if the rule cannot be tested on such a recording. */
bool trigger_arm(struct trigger *trigger, const struct rule *rule, int64_t window_ns,
                 const struct recording_header *header, struct error *error);

bool trigger_feed(struct trigger *trigger, const void *bytes, size_t size, struct error *error);

/* Now and then, and after the last byte. */
bool trigger_tick(struct trigger *trigger, bool is_last, struct error *error);

void trigger_free(struct trigger *trigger);
