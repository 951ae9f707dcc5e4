/* Which of a table's rows the user wants to see, and in what order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TOP_ALL UINT64_MAX

/* Zeroed, it asks for every row as it comes. */
struct row_choice {
    const char *only; /* a name, a glob, or a name with elisions */
    const char *sort; /* a metric */
    bool is_ascending;
    uint64_t top; /* at most so many rows */
};

static inline bool row_choice_is_any(const struct row_choice *choice)
{
    return choice->only || choice->sort || (choice->top && choice->top != TOP_ALL);
}
