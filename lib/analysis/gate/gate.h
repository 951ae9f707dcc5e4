/* Judges runs by rules. Whatever makes the data doubtful stops a rule, unless it was allowed. */
#pragma once

#include "analysis/gate/evidence.h"
#include "analysis/gate/rule_list.h"
#include "analysis/gate/statistics.h"

enum doubt {
    DOUBT_NO_SAMPLES,
    DOUBT_MISSING_METRIC,
    DOUBT_INCOMPLETE,
    DOUBT_LOSSY,
    DOUBT_OTHER_GPU,
    DOUBT_SIMULATED,
    DOUBT_NOISY,
    DOUBT_COUNT
};

/* As --allow takes them and JSON shows them. */
extern const char *const doubt_names[DOUBT_COUNT];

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
    struct rule rule; /* spelled as the runs spell its names */
    enum outcome outcome;
    const struct column *column;      /* whose unit the figures have; NULL when no run has it */
    struct moments current, baseline; /* of the runs that had a value */
    struct value limit;
    struct value p_value;
    size_t runs_needed;
    char reasons[DOUBT_COUNT][REASON_SIZE]; /* the first for each doubt; else "" */
};

/* Fill in the first four of a zeroed gate. */
struct gate {
    rule_list rules;
    evidence_list runs, baselines;
    bool allows[DOUBT_COUNT];

    ARRAY(struct judgement) judgements;
    size_t counts[OUTCOME_COUNT];
    enum outcome outcome;
};

/* Fails when a rule's unit does not fit its metric. */
bool gate_judge(struct gate *gate, struct error *error);

void gate_free(struct gate *gate);
