/* Chooses which of a set's counters a chip will sample. */
#pragma once

#include "base/warnings.h"
#include "metrics/named_counters.h"
#include "source/nvidia/module.h"

/* A total is the sum of one of the list's values, or of the product of two. */
struct planned_total {
    uint8_t first, second;
    bool is_product;
};

/* It points into itself, so it must stay where it was made. */
struct counter_list {
    struct name_list list;
    struct planned_total totals[NAMED_COUNTERS_MAX];
    size_t total_count;
    struct named_counters wanted;
};

/*
 * Also writes the choice into the set. A counter that the chip lacks is left out with a warning, as
 * is one of a built-in set that would need a second pass. A user's set must fit one pass.
 */
bool counter_list_make(struct counter_list *list, struct metric_set *set,
                       const struct sampler_module *module, const struct pm_sampler *handle,
                       struct warnings *warnings, struct error *error);
