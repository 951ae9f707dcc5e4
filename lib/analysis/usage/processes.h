/* Adds up the processes of readings, in memory that does not grow with those that have ended. */
#pragma once

#include "analysis/usage/usage.h"

/* `places` has the place in `usage` of each of the reading's engines, or ENGINES_MAX. */
bool usage_add_processes(struct usage *usage, const struct reading *reading,
                         const size_t places[ENGINES_MAX], int64_t ns);

bool usage_summarise_processes(struct usage *usage);
