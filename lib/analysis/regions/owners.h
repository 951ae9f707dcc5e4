/* The regions in which each kernel and copy was launched, though it ran later. */
#pragma once

#include "analysis/spans/survey.h"

/* A zeroed one has none. */
struct owners {
    LONG_LIST(uint32_t) first;   /* for each stretch: where its regions start in `regions` */
    LONG_LIST(uint32_t) regions; /* lists of their places plus one, each of which ends with 0 */
    LONG_LIST(uint32_t) outer;   /* for each region: the place of the one around it, plus one */
    bool *has_launches;          /* for each process: whether any was of the measured GPU's work */
};

/* False when memory runs out. */
bool owners_find(struct owners *owners, const struct span_survey *survey);

void owners_free(struct owners *owners);
