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

static size_t count_unknown(const struct warnings *warnings)
{
    size_t count = 0;
    for (size_t i = 0; i < warnings->count; i++)
        count += !warning_code_find(warnings->items[i].code);
    return count;
}

void warnings_add(struct warnings *warnings, const char *code, const char *format, ...)
{
    struct warning warning;
    TEXT_SET(warning.code, code);
    if (warnings_find(warnings, warning.code))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    TEXT_SET(warning.message, warning.message);
    if (!warning_code_find(warning.code) && count_unknown(warnings) == UNKNOWN_WARNINGS_MAX)
        warning = (struct warning){"more-warnings", "further warnings were left out"};
    if (!warnings_find(warnings, warning.code))
        warnings->items[warnings->count++] = warning;
}

void warnings_add_all(struct warnings *warnings, const struct warnings *more)
{
    for (size_t i = 0; i < more->count; i++)
        warnings_add(warnings, more->items[i].code, "%s", more->items[i].message);
}
