/* Names with parts left out, as tables show long ones and rules may give them. */
#pragma once

#include "base/key_index.h"
#include "base/text.h"

/* Stands for any text, or none: "..elementwise_kernel<..MulFunctor..". */
#define ELISION ".."

/* Whether `name` is one that `elided` may stand for, in any letter case. */
bool elision_matches(const char *elided, const char *name);

/* Whether it has a wildcard, other than the star of a pointer as in copy<float*>. */
bool name_is_glob(const char *name);

/* Whether the name is one that a user may mean by `pattern`, read either way. */
bool name_matches(const char *pattern, const char *name);

/* Names that are shown together. Start zeroed, add each, settle, and then look each up. */
struct elisions {
    struct key_index names;
    ARRAY(char *) shortened; /* by a name's number; NULL where it stays whole */
    size_t columns;          /* for which they were last settled */
};

/* Clean text, which may have been added before. False when memory runs out. */
bool elisions_add(struct elisions *elisions, const char *name);

/* `names` may be NULL. */
bool elisions_add_all(struct elisions *elisions, const struct key_index *names);

/*
 * Shortens those that are wider than `columns`, keeping the function's own name and what is rare
 * among the others. No two come out alike, and among up to ELISION_UNIQUE_MAX names each stands for
 * its own alone. A name stays wider where that takes more room. False when memory runs out.
 */
bool elisions_settle(struct elisions *elisions, size_t columns);

enum { ELISION_UNIQUE_MAX = 500 };

/* A name that was not added is returned as it is. */
const char *elisions_find(const struct elisions *elisions, const char *name);

void elisions_free(struct elisions *elisions);

/* For a name that is shown alone: at most `columns` wide, which must be 8 or more. */
struct short_text elision_of(const char *name, size_t columns);
