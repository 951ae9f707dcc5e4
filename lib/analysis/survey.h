/* A first pass over a recording, for what must be known before its first row can be made. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/spans/survey.h"

struct survey {
    int64_t duration_ns;
    int64_t period_ns; /* of the counters, or else of the readings */
    struct span_survey spans;
    struct decode_listener listener;
};

bool survey_is_needed(const struct analysis_options *options);

bool survey_read(struct survey *survey, const struct analysis_options *options, int fd,
                 struct progress *progress, struct error *error);

/* False when rows of kernels, calls or regions are required, and none starts in the range. */
bool survey_promises_rows(const struct survey *survey, const struct analysis_options *options);

/* Settles the options that waited for it. */
void survey_apply(const struct survey *survey, struct analysis_options *options);
