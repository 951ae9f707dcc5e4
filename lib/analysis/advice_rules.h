/* The rules of metrics/advice.tsv, and which of them holds for a row. That file has the syntax. */
#pragma once

#include "rows/sink.h"

/* In the order of the verdict. */
enum stage { STAGE_KERNELS, STAGE_LOAD, STAGE_CLOCK, STAGE_LIMIT, STAGE_COUNT };

/* What the rules look at. The row has every metric, whichever -c shows. */
struct judged {
    const struct result *result;
    const struct row *row;
    bool is_kernel;
};

struct advice_rule;

/* The first of that stage that holds. NULL when none does, or that one has nothing to say. */
const struct advice_rule *advice_rule_find(enum stage stage, const struct judged *subject);

/* Static text. */
const char *advice_rule_code(const struct advice_rule *rule);

/* What a rule that holds has to say. */
struct finding advice_rule_explain(const struct advice_rule *rule, const struct judged *subject);
