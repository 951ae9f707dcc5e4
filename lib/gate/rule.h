/* One rule of a gate: "kernel:blur GpuBusyTime <= baseline + 5%". docs/gates.md has the grammar. */
#pragma once

#include "base/error.h"
#include "gate/amount.h"
#include "rows/row.h"

/* Room for the longest name in a recording, even one made of quotes, which are doubled. */
enum { RULE_NAME_SIZE = SPAN_TEXT_SIZE, RULE_SIZE_MAX = 16384, RULE_METRIC_SIZE = 128 };

enum relation { AT_MOST, BELOW, AT_LEAST, ABOVE, EQUAL, RELATION_COUNT };

extern const char *const relation_symbols[RELATION_COUNT];

static inline bool relation_is_lower_limit(enum relation relation)
{
    return relation == AT_LEAST || relation == ABOVE;
}

/* Owns no memory. Its strings are clean text. */
struct rule {
    enum grouping by;          /* its scope: the whole run, or one by span */
    char name[RULE_NAME_SIZE]; /* within the scope */
    char metric[RULE_METRIC_SIZE];
    enum relation relation;
    bool has_baseline;
    struct amount amount; /* the limit, or what is added to the baseline */
    size_t amount_column; /* counting characters from 1 */
};

/* `text` needs no NUL, and any line may end in a comment. A mistake starts with "column N: ". */
bool rule_parse(struct rule *rule, const char *text, size_t size, struct error *error);

/* Whether a line holds nothing but spaces and a comment. */
bool rule_is_blank(const char *text, size_t size);

/* The limit is `scale` times the baseline, plus `offset`, in the metric's unit. */
struct limit {
    double scale, offset;
};

/* Fails when the rule's unit does not fit the column. */
bool rule_limit(const struct rule *rule, const struct column *column, struct limit *limit,
                struct error *error);

/* Numbers that differ only by the rounding of a unit's conversion count as equal. */
bool relation_holds(enum relation relation, double value, double limit);

enum rule_truth { RULE_UNKNOWN, RULE_HOLDS, RULE_BROKEN };

/*
 * Tests one row, whatever the rule's scope. An unknown value, or NULL `values`, gives RULE_UNKNOWN.
 * Fails for a baseline rule, a metric that is not among the columns, and a unit that does not fit.
 */
bool rule_test(const struct rule *rule, const struct table *table, const struct value *values,
               enum rule_truth *truth, struct error *error);

/* The rule in its usual spelling, which parses to the same rule. */
struct rule_text {
    char text[2 * RULE_NAME_SIZE + 2 * RULE_METRIC_SIZE];
};

struct rule_text rule_text(const struct rule *rule);

/* For a message of one line: a long name is shortened as in a table. */
struct rule_text rule_text_briefly(const struct rule *rule);
