/* What the first read keeps of the spans. Times in this file are the CPU's. */
#pragma once

#include "analysis/range.h"
#include "analysis/spans/commands.h"
#include "analysis/spans/split.h"
#include "rows/span_metrics.h"

struct stretch {
    int64_t start_ns, end_ns;
    uint64_t bytes;
    enum span_kind kind;
    uint32_t group;
};

/* A counter that some span carries. */
struct counter_kind {
    span_name name;
    char text[64], unit[24];
    bool is_partial;           /* in some span it missed a part */
    char column_names[2][128]; /* its own, and that of its coverage; see span_columns_add() */
};

struct span_sums {
    uint64_t of[SPAN_KIND_COUNT][SPAN_MEASURE_COUNT];
};

/* What to keep besides sums, in memory that grows with the spans. A bit for each enum span_kind. */
struct survey_request {
    unsigned int timed_kinds, counted_kinds;
    bool keeps_commands;
};

/* Start with the request set and the rest zero. */
struct span_survey {
    struct survey_request request;

    uint64_t count;
    int64_t first_ns, last_ns;
    struct span_sums sums;
    ARRAY(struct stretch) stretches;     /* of the timed kinds, by start */
    ARRAY(struct counter_kind) counters; /* of the counted kinds */
    bool has_more_counters;
    command_list commands;
};

/* These two are false when memory runs out. */
bool span_survey_take(struct span_survey *survey, const struct span_part *part);
bool span_survey_finish(struct span_survey *survey);

/* Of the spans in the range. Unless that is open at both ends, only the timed kinds count. */
struct span_sums span_survey_sum(const struct span_survey *survey, struct range range);

/* The program's metrics for such sums. False when none of them is known. */
bool span_survey_measure(const struct span_survey *survey, const struct span_sums *sums,
                         struct value values[PROGRAM_METRIC_COUNT]);

/* The counter's place in `counters`; -1 when it has none. */
ptrdiff_t span_survey_counter(const struct span_survey *survey, span_name name);

void span_survey_free(struct span_survey *survey);
