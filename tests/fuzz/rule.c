/* A gate's rule, through the parser and back. */
#include "gate/rule.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct rule rule, again;
    if (!rule_parse(&rule, (const char *)data, size, &error)) {
        PROMISE(strstr(error.message, "column "));
        return 0;
    }
    struct rule_text text = rule_text(&rule);
    PROMISE(rule_parse(&again, text.text, strlen(text.text), &error));
    PROMISE(strcmp(rule_text(&again).text, text.text) == 0);

    const struct column column = {rule.metric, "",   "", "", size % 2 ? "ns" : "percent",
                                  NULL,        false};
    enum rule_truth truth = RULE_UNKNOWN;
    rule_test(&rule, &(struct table){.columns = &column, .column_count = 1}, &(struct value){0},
              &truth, &error);
    PROMISE(truth == RULE_UNKNOWN);
    return 0;
}
