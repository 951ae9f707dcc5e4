#include "base/warning_codes.h"

#include "base/array.h"

static const struct warning_code codes[] = {
    {"blank-reports", WARNING_LOSS, false},
    {"channel-refused", WARNING_LOSS, false},
    {"channel-version", WARNING_LOSS, false},
    {"counters-silent", WARNING_LOSS, false},
    {"cuda-counters-refused", WARNING_LOSS, false},
    {"cuda-graphs", WARNING_LOSS, false},
    {"cuda-not-attached", WARNING_LOSS, false},
    {"cuda-refused", WARNING_LOSS, false},
    {"cuda-spans-lost", WARNING_LOSS, false},
    {"damaged", WARNING_LOSS, false},
    {"damaged-channel", WARNING_LOSS, false},
    {"dropped-events", WARNING_LOSS, false},
    {"impossible-value", WARNING_LOSS, false},
    {"long-interval", WARNING_LOSS, false},
    {"lost-buffer", WARNING_LOSS, false},
    {"lost-reports", WARNING_LOSS, false},
    {"malformed-events", WARNING_LOSS, false},
    {"more-warnings", WARNING_LOSS, false},
    {"other-gpu", WARNING_LOSS, false},
    {"probe-stamps-lost", WARNING_LOSS, true},
    {"ring-wrapped", WARNING_LOSS, false},
    {"system-slept", WARNING_LOSS, false},
    {"tracer-not-attached", WARNING_LOSS, false},
    {"unknown-records", WARNING_LOSS, false},
    {"unmatched-begin", WARNING_LOSS, true},
    {"unnamed-spans", WARNING_LOSS, false},
    {"untimed-commands", WARNING_LOSS, true},
    {"untraced-extension", WARNING_LOSS, false},

    {"capture-failed", WARNING_EARLY_END, false},
    {"command-failed", WARNING_EARLY_END, false},
    {"command-interrupted", WARNING_EARLY_END, false},
    {"gpu-gone", WARNING_EARLY_END, false},
    {"incomplete", WARNING_EARLY_END, false},
    {"later-run-failed", WARNING_EARLY_END, false},
    {"runs-cut-short", WARNING_EARLY_END, false},

    {"ended-by-duration", WARNING_PART, false},
    {"ended-by-trigger", WARNING_PART, false},
    {"snapshot", WARNING_PART, false},
    {"work-outlived-command", WARNING_PART, false},

    {"core-unknown", WARNING_NOTE, false},
    {"counters-crowded", WARNING_NOTE, false},
    {"counters-lacking", WARNING_NOTE, false},
    {"cpu-event-forbidden", WARNING_NOTE, false},
    {"cpu-event-lacking", WARNING_NOTE, false},
    {"cpu-event-no-descriptors", WARNING_NOTE, false},
    {"cpu-events-closed", WARNING_NOTE, false},
    {"engines-lower-bound", WARNING_NOTE, false},
    {"half-gpu", WARNING_NOTE, false},
    {"hidden-processes", WARNING_NOTE, false},
    {"more-counters", WARNING_NOTE, false},
    {"new-lossy", WARNING_NOTE, false},
    {"no-catalogue", WARNING_NOTE, false},
    {"no-engines", WARNING_NOTE, false},
    {"no-frequency", WARNING_NOTE, false},
    {"no-gpu", WARNING_NOTE, false},
    {"no-oa", WARNING_NOTE, false},
    {"no-power", WARNING_NOTE, false},
    {"no-regions", WARNING_NOTE, false},
    {"not-recordable", WARNING_NOTE, false},
    {"oa-power", WARNING_NOTE, false},
    {"old-lossy", WARNING_NOTE, false},
    {"one-media-slice", WARNING_NOTE, false},
    {"other-platform", WARNING_NOTE, false},
    {"other-processes", WARNING_NOTE, false},
    {"overlap", WARNING_NOTE, false},
    {"partly-sampled", WARNING_NOTE, false},
    {"period-lengthened", WARNING_NOTE, false},
    {"period-shortened", WARNING_NOTE, false},
    {"probe-refused", WARNING_NOTE, false},
    {"probe-unmatched", WARNING_NOTE, false},
    {"probed", WARNING_NOTE, false},
    {"repeated-reports", WARNING_NOTE, false},
    {"rough-readings", WARNING_NOTE, false},
    {"set-differs", WARNING_NOTE, false},
    {"set-for-other-chip", WARNING_NOTE, false},
    {"set-missing", WARNING_NOTE, false},
    {"shorter-than-period", WARNING_NOTE, false},
    {"simulated", WARNING_NOTE, false},
    {"triggered", WARNING_NOTE, false},
    {"uneven-runs", WARNING_NOTE, false},
    {"unmatched-end", WARNING_NOTE, false},
};

_Static_assert(LENGTH(codes) <= WARNING_CODES_MAX, "raise WARNING_CODES_MAX");

const struct warning_code *warning_code_find(const char *code)
{
    for (size_t i = 0; i < LENGTH(codes); i++)
        if (strcmp(codes[i].code, code) == 0)
            return &codes[i];
    return NULL;
}

enum warning_kind warning_kind_of(const char *code)
{
    const struct warning_code *known = warning_code_find(code);
    return known ? known->kind : WARNING_LOSS;
}
