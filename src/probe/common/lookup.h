/*
 * Stands in for dlsym(), for programs that open a library themselves and so pass a preloaded one
 * by. A tracer that links this defines lookup_concerns() and lookup_answer().
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Runs for most lookups in the process, even before any constructor, so it must call nothing. */
bool lookup_concerns(const char *name);

/* For that: strcmp() may be a sanitizer's, which looks up its own functions as it starts. */
static inline bool lookup_names_agree(const char *one, const char *other)
{
    while (*one && *one == *other)
        one++, other++;
    return *one == *other;
}

/* What the program gets for `found`, which may be the tracer's own. NULL: it is to be missing. */
void *lookup_answer(const char *name, void *found);

/*
 * Each stand-in of a function calls what its place in `held` holds. Gives the place that serves
 * `found`, and takes a free one if need be. `count` when all are taken.
 */
size_t lookup_claim_place(void *_Atomic *held, void *const *stand_ins, size_t count, void *found);

/* dlsym() as it would be without the tracer. */
void *lookup_plainly(void *library, const char *name);

/*
 * The function that the tracer's own of that name stands in front of: the next in the global
 * scope, else that of the first of `libraries` which is loaded and has it. That list ends with
 * NULL.
 */
void *lookup_hidden(const char *name, const char *const *libraries);

/* The library that holds `address`, which then stays loaded. NULL for the program itself. */
void *library_pin(const void *address);
