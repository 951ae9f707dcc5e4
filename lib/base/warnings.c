#include "base/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

struct warning warning_read(const char *code, const char *message, size_t length)
{
    struct warning warning = {.id = warning_id_of(code)};
    if (warning.id == WARN_FOREIGN)
        TEXT_SET(warning.foreign_code, code);
    text_clean(warning.message, sizeof warning.message, message, length);
    return warning;
}

const struct warning *warnings_find(const struct warnings *warnings, enum warning_id id)
{
    for (size_t i = 0; i < warnings->count; i++)
        if (warnings->items[i].id == id)
            return &warnings->items[i];
    return NULL;
}

void warnings_put(struct warnings *warnings, const struct warning *warning)
{
    static const struct warning more = {.id = WARN_MORE_WARNINGS,
                                        .message = "further warnings were left out"};
    size_t foreign_count = 0;
    for (size_t i = 0; i < warnings->count; i++) {
        const struct warning *known = &warnings->items[i];
        if (strcmp(warning_code(known), warning_code(warning)) == 0)
            return;
        foreign_count += known->id == WARN_FOREIGN;
    }
    if (warning->id == WARN_FOREIGN && foreign_count == FOREIGN_WARNINGS_MAX) {
        if (warnings_find(warnings, more.id))
            return;
        warning = &more;
    }
    struct warning *kept = &warnings->items[warnings->count++];
    *kept = *warning;
    TEXT_SET(kept->message, kept->message);
}

void warnings_add(struct warnings *warnings, enum warning_id id, const char *format, ...)
{
    if (warnings_find(warnings, id))
        return;
    struct warning warning = {.id = id};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    warnings_put(warnings, &warning);
}

void warnings_add_all(struct warnings *warnings, const struct warnings *more)
{
    for (size_t i = 0; i < more->count; i++)
        warnings_put(warnings, &more->items[i]);
}

const struct warning *warnings_find_kind(const struct warnings *warnings, enum warning_kind kind)
{
    for (size_t i = 0; i < warnings->count; i++)
        if (warning_codes[warnings->items[i].id].kind == kind)
            return &warnings->items[i];
    return NULL;
}

static struct warning gathered(const struct warning *first, const struct warning_source *sources,
                               size_t count)
{
    struct warning named = *first;
    bool is_common = true;
    *named.message = '\0';
    for (const struct warning_source *source = sources; source < sources + count; source++) {
        const struct warning *own = warnings_find(source->warnings, first->id);
        is_common &= own && strcmp(own->message, first->message) == 0;
        if (!own)
            continue;
        text_append(named.message, sizeof named.message, "%s", *named.message ? ". " : "");
        if (!strstr(own->message, source->name))
            text_append(named.message, sizeof named.message, "%s: ", source->name);
        text_append(named.message, sizeof named.message, "%s", own->message);
    }
    return is_common || first->id == WARN_FOREIGN ? *first : named;
}

void warnings_gather(struct warnings *warnings, const struct warning_source *sources, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < sources[i].warnings->count; j++) {
            struct warning warning = gathered(&sources[i].warnings->items[j], sources, count);
            warnings_put(warnings, &warning);
        }
}
