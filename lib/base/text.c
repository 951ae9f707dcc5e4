#include "base/text.h"

#include <langinfo.h>
#include <locale.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "base/array.h"

enum { LAST_CODE_POINT = 0x10ffff, WIDEST_CHARACTER = 2 };

/* Recordings and exports are UTF-8 whatever the user's locale is. */
static locale_t utf8;

__attribute__((constructor)) static void load_utf8_locale(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

void text_adopt_character_set(void)
{
    setlocale(LC_CTYPE, "");
    setlocale(LC_CTYPE, strcmp(nl_langinfo(CODESET), "UTF-8") == 0 ? "C.UTF-8" : "C");
}

/* Embeddings, overrides and isolates: each reorders all that follows it on its line. */
static bool changes_direction(wchar_t wide)
{
    return (wide >= 0x202a && wide <= 0x202e) || (wide >= 0x2066 && wide <= 0x2069);
}

struct character {
    size_t bytes;
    size_t columns;
    bool harmless;
};

static struct character next_character(const char *text, size_t length)
{
    if ((unsigned char)*text < 0x80)
        return (struct character){1, 1, *text >= ' ' && *text != 0x7f};
    locale_t previous = uselocale(utf8);
    wchar_t wide = 0;
    size_t bytes = mbrtowc(&wide, text, length, &(mbstate_t){0});
    struct character character = {1, 1, false};
    if (bytes <= length && wide <= LAST_CODE_POINT) {
        /* XML forbids the two non-characters at the end of a plane. */
        bool harmless =
            !iswcntrl((wint_t)wide) && !changes_direction(wide) && (wide & 0xfffe) != 0xfffe;
        int columns = wcwidth(wide);
        character = (struct character){bytes, columns < 0 ? 1 : (size_t)columns, harmless};
    }
    uselocale(previous);
    return character;
}

void text_clean(char *target, size_t target_size, const char *source, size_t length)
{
    const char *end = source + (length == SIZE_MAX ? strlen(source) : strnlen(source, length));
    size_t used = 0;
    while (source < end) {
        struct character character = next_character(source, (size_t)(end - source));
        size_t bytes = character.harmless ? character.bytes : 1;
        if (used + bytes >= target_size)
            break;
        memmove(target + used, character.harmless ? source : "?", bytes);
        used += bytes;
        source += character.bytes;
    }
    target[used] = '\0';
}

char *text_clean_copy(const char *source)
{
    char *copy = strdup(source);
    if (copy)
        text_clean(copy, strlen(copy) + 1, copy, SIZE_MAX);
    return copy;
}

static struct character measure_prefix(const char *text, size_t columns)
{
    struct character prefix = {0};
    for (size_t length = strlen(text); prefix.bytes < length;) {
        struct character character = next_character(text + prefix.bytes, length - prefix.bytes);
        if (prefix.columns + character.columns > columns)
            break;
        prefix.bytes += character.bytes;
        prefix.columns += character.columns;
    }
    return prefix;
}

size_t text_width(const char *text)
{
    return measure_prefix(text, SIZE_MAX).columns;
}

size_t text_fit(const char *text, size_t columns)
{
    return measure_prefix(text, columns).bytes;
}

size_t text_wrap(const char *text, size_t columns)
{
    size_t length = text_fit(text, MAX(columns, WIDEST_CHARACTER));
    const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
    return space && space > text ? (size_t)(space - text) : length;
}

struct short_text text_shorten(const char *text, size_t columns)
{
    struct short_text shown;
    text_clean(shown.text, sizeof shown.text - strlen(".."), text, text_fit(text, columns));
    if (text[strlen(shown.text)])
        text_append(shown.text, sizeof shown.text, "..");
    return shown;
}

void text_append(char *buffer, size_t size, const char *format, ...)
{
    size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}
