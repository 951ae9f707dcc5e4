/* What became of a rule for one row, and the doubts about its figures. */
#pragma once

#include "base/key_index.h"
#include "gate/evidence.h"
#include "gate/rule.h"
#include "rows/sample.h"

enum doubt {
    DOUBT_NO_SAMPLES,
    DOUBT_MISSING_METRIC,
    DOUBT_INCOMPLETE,
    DOUBT_PARTIAL,
    DOUBT_LOSSY,
    DOUBT_IDLE,
    DOUBT_SHARED_GPU,
    DOUBT_OTHER_GPU,
    DOUBT_SIMULATED,
    DOUBT_PROBED,
    DOUBT_REDEFINED,
    DOUBT_NOISY,
    DOUBT_UNCERTAIN,
    DOUBT_NEW,
    DOUBT_COUNT
};

/* As --allow takes them and JSON shows them. */
extern const char *const doubt_names[DOUBT_COUNT];

/* What a doubt rules out unless it is allowed. Each includes those before it. */
enum bar {
    BARS_NOTHING,
    BARS_PASS,
    BARS_SHORTFALL, /* a violation that the work which was not measured could have mended */
    BARS_ANY_OUTCOME,
};

/* From best to worst. A gate's outcome is the worst of its rules'. */
enum outcome {
    OUTCOME_SKIPPED, /* could not be judged, for reasons that were allowed, or as it is gone */
    OUTCOME_PASS,
    OUTCOME_UNJUDGED,
    OUTCOME_FAIL,
    OUTCOME_COUNT
};

extern const char *const outcome_names[OUTCOME_COUNT];

/* Holds each once, since a glob may give the same for very many rows. Start zeroed. */
struct reasons {
    struct key_index texts;
    bool out_of_memory;
};

/* Start with the first three. */
struct judgement {
    struct rule *rule; /* which is made to spell its metric as the runs do */
    const char *name;  /* of the row; NULL for a total, and when the rule's name finds none */
    struct reasons *kept_reasons;

    bool is_gone;   /* a match of a glob that only the baseline has */
    bool is_scaled; /* in some run, the metric was counted for only a part of the time */
    enum outcome outcome;
    const struct column *column;      /* whose unit the figures have; NULL when no run has it */
    struct moments current, baseline; /* as estimates_figure() gives them */
    struct value limit;
    struct value p_value;
    size_t runs_needed;
    enum bar bars[DOUBT_COUNT];
    const char *reasons[DOUBT_COUNT]; /* the first that bars the most; else NULL */
};

void judgement_doubt(struct judgement *judgement, enum doubt kind, enum bar bar, const char *format,
                     ...) __attribute__((format(printf, 4, 5)));

/* Whether they came out the same, and for the same reasons. */
bool judgements_are_alike(const struct judgement *left, const struct judgement *right);

/* For qsort: the worst outcome first, those alike together, and then the furthest past its limit.
 */
int judgement_order(const void *left_item, const void *right_item);
