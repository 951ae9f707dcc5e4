/* What else than the program could make a run differ from the one before it. */
#pragma once

#include "gate/evidence.h"

/* Each is "" when there is nothing. */
struct circumstances {
    char doubt[REASON_SIZE];   /* of its own figures */
    char novelty[REASON_SIZE]; /* such as "Linux 6.8.0 after 6.1.0" */
};

/* Into zeroed ones. `previous` is the last run before it that has data, or NULL. */
void circumstances_find(struct circumstances *found, const struct evidence *run,
                        const struct evidence *previous);
