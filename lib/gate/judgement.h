/* What became of one rule, and the doubts about its figures. */
#pragma once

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
    OUTCOME_SKIPPED, /* could not be judged, for reasons that were allowed */
    OUTCOME_PASS,
    OUTCOME_UNJUDGED,
    OUTCOME_FAIL,
    OUTCOME_COUNT
};

extern const char *const outcome_names[OUTCOME_COUNT];

struct judgement {
    struct rule rule; /* spelled as the runs spell its metric */
    enum outcome outcome;
    const struct column *column;      /* whose unit the figures have; NULL when no run has it */
    struct moments current, baseline; /* as sample_figure() gives them */
    struct value limit;
    struct value p_value;
    size_t runs_needed;
    enum bar bars[DOUBT_COUNT];
    char reasons[DOUBT_COUNT][REASON_SIZE]; /* the first that bars the most; else "" */
};

void judgement_doubt(struct judgement *judgement, enum doubt kind, enum bar bar, const char *format,
                     ...) __attribute__((format(printf, 4, 5)));
