/* What a user must know about a result. Adding one cannot fail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/warning_codes.h"

/* Codes without a row come from files and programs. Those past the limit become "more-warnings". */
enum { UNKNOWN_WARNINGS_MAX = 8, WARNINGS_MAX = WARNING_CODES_MAX + UNKNOWN_WARNINGS_MAX };

struct warning {
    char code[32]; /* stable, for scripts: "lost-buffer" */
    char message[512];
};

/* A zeroed list is empty. */
struct warnings {
    struct warning items[WARNINGS_MAX];
    size_t count;
};

/* Keeps the first message of each code. Both are cleaned. */
void warnings_add(struct warnings *warnings, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void warnings_add_all(struct warnings *warnings, const struct warnings *more);

/* NULL when there is none with that code. */
const struct warning *warnings_find(const struct warnings *warnings, const char *code);
