/* The one error convention: a function that can fail returns false or NULL and fills `error`. */
#pragma once

#include <stdbool.h>

enum error_kind {
    ERROR_NONE,
    ERROR_INPUT,   /* wrong usage, or input that cannot be read */
    ERROR_MEASURE, /* could not measure or write */
    ERROR_MEMORY,  /* ran out, which says nothing of the input */
};

struct error {
    enum error_kind kind;
    char message[1024]; /* what failed, why, and the one step that mends it */
};

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "CONTEXT: " before the message, for a caller that knows which file or line was meant. */
void error_prefix(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These evaluate to false, for `return fail_input(error, ...)`. */
#define fail_input(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define fail_measure(error, ...) (error_set(error, ERROR_MEASURE, __VA_ARGS__), false)
#define fail_no_memory(error) (error_set(error, ERROR_MEMORY, "out of memory"), false)
#define fail_within(error, ...) (error_prefix(error, __VA_ARGS__), false)
