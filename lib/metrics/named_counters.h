/*
 * Counters that an equation asks for by the vendor's name, such as sm__cycles_active.sum, and the
 * built-in sets that are made of them.
 */
#pragma once

#include "metrics/set_xml.h"

/* Whether a word of an equation is such a name. */
bool names_counter(const char *word);

/* The place of `name` in a list that is parted by spaces; -1 when it is not there. */
int named_counter_index(const char *list, const char *name);

struct named_counters {
    char names[NAMED_COUNTERS_MAX][SET_NAME_LENGTH_MAX + 1];
    size_t count;
};

/* Those that the set's equations ask for, each once, in the order of their first use. */
bool named_counters_find(const struct metric_set *set, struct named_counters *counters,
                         struct error *error);

/* Whether GPUs with this kernel driver have built-in sets of this kind. `driver` may be NULL. */
bool named_sets_exist(const char *driver);

/* Appends the one called `name`, or all of them for NULL. */
bool named_sets_read(const char *name, set_list *sets, struct error *error);

bool named_set_is_built_in(const struct metric_set *set);
