/* What the first pass keeps of the spans, since they are recorded after the counters of their time.
 */
#pragma once

#include "decode/span_reader.h"

/* Times in this file are the CPU's. */
struct stretch {
    int64_t start_ns, end_ns;
    span_name name;
};

/* A counter that some span carries. */
struct counter_kind {
    span_name name;
    char text[64], unit[24];
    bool is_partial; /* in some span it missed a part */
};

enum { COUNTER_KINDS_MAX = 256 };

/* A command's span on the device, to be found from its call or from a wait list. */
struct execution {
    uint64_t id; /* 0 when the span has none */
    uint32_t sender, queue;
    int64_t queued_ns, submitted_ns; /* 0 when unknown */
    int64_t start_ns, end_ns;
    uint64_t ordinal; /* among all spans */
};

/* Start with the first three members set and the rest zero. */
struct span_survey {
    bool keeps_stretches, keeps_executions;
    enum span_kind kind; /* of the stretches and counters */

    uint64_t spans;
    int64_t zero_ns;                 /* the earliest span or sample */
    int64_t last_ns;                 /* the latest end of a span */
    ARRAY(struct stretch) stretches; /* by start */
    ARRAY(struct counter_kind) counters;
    bool has_more_counters;
    ARRAY(struct execution) executions;
};

bool span_survey_take(struct span_survey *survey, const struct decoded_span *decoded,
                      struct error *error);

/* After the last span. */
void span_survey_finish(struct span_survey *survey);

/* The counter's place in `counters`; -1 when it has none. */
ptrdiff_t span_survey_counter(const struct span_survey *survey, span_name name);

/* NULL when that command has no device times, as for a user event. */
const struct execution *span_survey_execution(const struct span_survey *survey, uint32_t sender,
                                              uint64_t id);

/* That of a span on a device, with or without an id. */
const struct execution *span_survey_find(const struct span_survey *survey,
                                         const struct decoded_span *decoded);

void span_survey_free(struct span_survey *survey);
