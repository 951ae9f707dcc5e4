/* A number as a rule gives it, with or without a unit: "12ms", "1.5GB", "40". */
#pragma once

#include <stddef.h>

#include "base/unit.h"

struct suffix {
    const char *text;
    enum unit_kind kind;
    double to_base;
};

struct amount {
    double number;
    const struct suffix *suffix; /* NULL: in the unit of the metric that it is compared with */
};

/* In any letter case. NULL when there is none like it. */
const struct suffix *suffix_find(const char *text, size_t length);

/* Lists the suffixes that fit: "ns, us, ms". It may be empty. */
void suffixes_list(char *list, size_t size, const struct unit *unit);

/* The amount in `unit`; NaN when its suffix measures something else. */
double amount_in(struct amount amount, const struct unit *unit);
