/* Numbers as exports print them. printf would take most of the time of a large export. */
#pragma once

#include <stddef.h>

#include "base/value.h"

/* The room that each function needs. It writes no NUL and returns the end of the digits. */
enum { DECIMAL_SIZE = 32 };

char *decimal_unsigned(char *text, uint64_t number);
char *decimal_signed(char *text, int64_t number);

/* An integer exactly; a real number to at least seven digits; nothing when unknown. */
char *decimal_value(char *text, struct value value);

/* Each value with a comma before it. Needs DECIMAL_SIZE + 1 bytes for each. */
char *decimal_fields(char *text, const struct value *values, size_t count);
