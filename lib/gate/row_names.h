/* Finds the rows of a kernel, call or region, among very many. */
#pragma once

#include "rows/run.h"

/* Sorted by name, whatever the letter case. Rows of one name are together, in their own order. */
typedef ARRAY(const struct row *) row_index;

/* The run's rows must stay where they are. False when memory runs out. */
bool row_index_make(row_index *index, const struct run *run);

struct row_range {
    const struct row *const *items;
    size_t count;
};

/* Those with exactly that name. That of a total is "". */
struct row_range row_index_find(const row_index *index, const char *name);

enum name_match { MATCH_NONE, MATCH_START, MATCH_ANY_CASE, MATCH_EXACT };

/* Start with {.wanted = name}, then search each index. The best kind of match wins. */
struct name_search {
    const char *wanted; /* may be cut short and end in "..", as tables show a long name */
    const char *found;
    enum name_match match;
    bool is_ambiguous; /* another name matches as well as `found` */
};

void name_search_in(struct name_search *search, const row_index *index);
