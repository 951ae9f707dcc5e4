/* What check and diff say, worded once for every format that people read. All is clean text. */
#pragma once

#include "gate/comparison.h"
#include "gate/gate.h"
#include "rows/elision.h"

/* Of a name, however wide the page. */
enum { NAME_COLUMNS_MOST = 100 };

struct sentence {
    char text[REASON_SIZE + 512];
};

#define SAY(words, ...) text_append((words).text, sizeof(words).text, __VA_ARGS__)

/* "12.1 ms"; "-" with no runs. */
struct quantity word_mean(struct moments moments, const struct column *column);

/* The standard deviation as a share of the mean: "+-2.1%"; "" without repeats. */
struct quantity word_spread(struct moments moments);

/* The change as a percentage of `before`; unknown when either has no runs, or that is 0. */
struct value change_percent(struct moments before, struct moments after);

/* "+10.2%"; "" when unknown. */
struct quantity word_change(struct moments before, struct moments after);

/* "+1.20 ms"; "" for NaN. */
struct quantity word_shift(double shift, const struct column *column);

/* How often it ran: "33", or "33 to 40". */
struct sentence word_counts(const struct subject *subject);

/* "old.json: Intel Tiger Lake GT2 (0000:00:02.0, i915, simulated), set Basic, 5 runs" */
struct sentence word_evidence(const struct evidence *evidence);

/* Whether it is the first that its file gave: a recording gives one for each grouping. */
bool is_first_of_file(const evidence_list *side, const struct evidence *evidence);

extern const char *const outcome_labels[OUTCOME_COUNT];
extern const char *const outcome_verbs[OUTCOME_COUNT];

/* "measured 13.2 ms +-1.0% (5 runs), baseline 12.0 ms, change +10.0%, limit 12.6 ms"; may be "". */
struct sentence word_figures(const struct judgement *judgement);

/* The two parts of that: the figures, and that noise was not tested, or NULL. */
struct sentence word_figures_briefly(const struct judgement *judgement);
const char *word_untested(const struct judgement *judgement);

/* The reason, and the flag that allows it; "" when the rule has no such doubt. */
struct sentence word_doubt(const struct gate *gate, const struct judgement *judgement,
                           enum doubt kind);

/* "FAIL: of 3 rules, 1 violated, 2 passed" */
struct sentence word_summary(const struct gate *gate);

/* "within noise" or "gone"; may be "". */
const char *word_status(const struct change *change);

/* Whether it is none, or no more than noise. */
bool change_is_quiet(const struct change *change);

/* Fills zeroed `names` with those that are compared. False when memory runs out. */
bool shorten_subjects(struct elisions *names, const struct comparison *comparison, size_t columns);

/* A metric that is zero or unknown on both sides earns no line, unless -c asked for it. */
bool change_is_shown(const struct comparison *comparison, const struct change *change);

/* What was left out, and what cannot be told. */
struct sentence word_diff_footnote(const struct comparison *comparison);
