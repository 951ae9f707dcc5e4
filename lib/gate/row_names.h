/* Finds the rows of a kernel, call or region, among very many. */
#pragma once

#include "rows/elision.h"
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

/* The ways to read a name that a user gave, from the most literal to the least. */
enum name_reading { READ_EXACT, READ_ANY_CASE, READ_ELIDED, READ_GLOB, NAME_READING_COUNT };

typedef ARRAY(const char *) name_list;

/* Adds those that `wanted` stands for when it is read that way. False when memory runs out. */
bool name_list_add_matches(name_list *names, const row_index *index, const char *wanted,
                           enum name_reading reading);

/* Leaves each name once, in order. */
void name_list_settle(name_list *names);
