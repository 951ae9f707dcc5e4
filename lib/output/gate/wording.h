/* What check and diff say, worded once for every format that people read. All is clean text. */
#pragma once

#include "gate/comparison.h"
#include "gate/gate.h"

struct sentence {
    char text[REASON_SIZE + 512];
};

/* "12.1 ms"; "-" with no runs. */
struct quantity word_mean(struct moments moments, const struct column *column);

/* The standard deviation as a share of the mean: "+-2.1%"; "" without repeats. */
struct quantity word_spread(struct moments moments);

/* The change as a percentage of `before`; unknown when either has no runs, or that is 0. */
struct value change_percent(struct moments before, struct moments after);

/* "+10.2%"; "" when unknown. */
struct quantity word_change(struct moments before, struct moments after);

/* "old.json: Intel Tiger Lake GT2 (0000:00:02.0, i915, simulated), set Basic, 5 runs" */
struct sentence word_evidence(const struct evidence *evidence);

/* Whether it is the first that its file gave: a recording gives one for each grouping. */
bool is_first_of_file(const evidence_list *side, const struct evidence *evidence);

extern const char *const outcome_labels[OUTCOME_COUNT];

/* "measured 13.2 ms +-1.0% (5 runs), baseline 12.0 ms, change +10.0%, limit 12.6 ms"; may be "". */
struct sentence word_figures(const struct judgement *judgement);

/* The reason, and the flag that allows it; "" when the rule has no such doubt. */
struct sentence word_doubt(const struct gate *gate, const struct judgement *judgement,
                           enum doubt kind);

/* "FAIL: 1 violated, 2 passed" */
struct sentence word_summary(const struct gate *gate);

/* "within noise"; may be "". */
extern const char *const change_labels[CHANGE_KIND_COUNT];

/* A metric that is zero or unknown on both sides earns no line, unless -c asked for it. */
bool change_is_shown(const struct comparison *comparison, const struct change *change);

/* What was left out, and what cannot be told; may be "". */
struct sentence word_diff_footnote(const struct comparison *comparison);
