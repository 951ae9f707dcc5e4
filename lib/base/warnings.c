#include "base/warnings.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/array.h"
#include "base/text.h"

const struct warning *warnings_find(const struct warnings *warnings, const char *code)
{
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i].code, code) == 0)
            return &warnings->items[i];
    return NULL;
}

void warnings_add(struct warnings *warnings, const char *code, const char *format, ...)
{
    if (warnings->count == WARNINGS_MAX || warnings_find(warnings, code))
        return;
    struct warning *warning = &warnings->items[warnings->count++];
    if (warnings->count == WARNINGS_MAX) {
        *warning = (struct warning){"more-warnings", "further warnings were left out"};
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning->message, sizeof warning->message, format, arguments);
    va_end(arguments);
    TEXT_SET(warning->message, warning->message);
    TEXT_SET(warning->code, code);
}

void warnings_add_all(struct warnings *warnings, const struct warnings *more)
{
    for (size_t i = 0; i < more->count; i++)
        warnings_add(warnings, more->items[i].code, "%s", more->items[i].message);
}
