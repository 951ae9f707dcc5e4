/* The rules of one gate, from the command line and from files. */
#pragma once

#include "gate/rule.h"

enum { RULES_MAX = 10000 };

struct listed_rule {
    struct rule rule;
    char origin[256]; /* to put before a message's "column N": "gpu.rules, line 3" */
};

typedef ARRAY(struct listed_rule) rule_list;

/* What --rule gives: one rule, or one on each line. Both leave out a rule that the list has. */
bool rule_list_add(rule_list *rules, const char *text, struct error *error);

/* A file's text: a rule or a comment on each line. It must hold a rule. */
bool rule_list_read(rule_list *rules, const char *file_name, const char *text, size_t size,
                    struct error *error);
