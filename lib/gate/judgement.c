#include "gate/judgement.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

const char *const doubt_names[DOUBT_COUNT] = {
    [DOUBT_NO_SAMPLES] = "no-samples", [DOUBT_MISSING_METRIC] = "missing-metric",
    [DOUBT_INCOMPLETE] = "incomplete", [DOUBT_PARTIAL] = "partial",
    [DOUBT_LOSSY] = "lossy",           [DOUBT_IDLE] = "idle",
    [DOUBT_SHARED_GPU] = "shared-gpu", [DOUBT_OTHER_GPU] = "other-gpu",
    [DOUBT_SIMULATED] = "simulated",   [DOUBT_PROBED] = "probed",
    [DOUBT_REDEFINED] = "redefined",   [DOUBT_NOISY] = "noisy",
};

const char *const outcome_names[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = "skipped",
    [OUTCOME_PASS] = "pass",
    [OUTCOME_UNJUDGED] = "unjudged",
    [OUTCOME_FAIL] = "fail",
};

void judgement_doubt(struct judgement *judgement, enum doubt kind, enum bar bar, const char *format,
                     ...)
{
    if (bar <= judgement->bars[kind])
        return;
    judgement->bars[kind] = bar;
    char *reason = judgement->reasons[kind];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, REASON_SIZE, format, arguments);
    va_end(arguments);
    text_clean(reason, REASON_SIZE, reason, SIZE_MAX);
}
