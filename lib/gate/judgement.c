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
    [DOUBT_UNCERTAIN] = "uncertain",   [DOUBT_NEW] = "new",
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
    char reason[REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, REASON_SIZE, format, arguments);
    va_end(arguments);
    text_clean(reason, REASON_SIZE, reason, SIZE_MAX);
    struct reasons *kept = judgement->kept_reasons;
    size_t number = key_index_add(&kept->texts, reason, strlen(reason));
    if (number == KEY_ABSENT)
        kept->out_of_memory = true;
    else
        judgement->reasons[kind] = kept->texts.keys.items[number].bytes;
}

static int compare_kinds(const struct judgement *left, const struct judgement *right)
{
    int order = COMPARE(right->outcome, left->outcome);
    order = order ? order : COMPARE(left->is_gone, right->is_gone);
    for (enum doubt kind = 0; !order && kind < DOUBT_COUNT; kind++)
        if (left->reasons[kind] != right->reasons[kind])
            order = strcmp(left->reasons[kind] ? left->reasons[kind] : "",
                           right->reasons[kind] ? right->reasons[kind] : "");
    return order;
}

bool judgements_are_alike(const struct judgement *left, const struct judgement *right)
{
    return compare_kinds(left, right) == 0;
}

/* How far past its limit it is. One that is new or gone weighs what it has. */
static double excess_of(const struct judgement *judgement)
{
    if (!judgement->current.count || !value_known(judgement->limit))
        return judgement->current.mean + judgement->baseline.mean;
    double excess = judgement->current.mean - judgement->limit.real;
    if (judgement->rule->relation == EQUAL)
        return fabs(excess);
    return relation_is_lower_limit(judgement->rule->relation) ? -excess : excess;
}

int judgement_order(const void *left_item, const void *right_item)
{
    const struct judgement *left = left_item, *right = right_item;
    int order = compare_kinds(left, right);
    order = order ? order : COMPARE(excess_of(right), excess_of(left));
    return order ? order : strcmp(left->name, right->name);
}
