/* Text from files, processes and users, made safe to show. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/*
 * Takes from the user's locale only whether it is UTF-8. Numbers keep their decimal point, and
 * letter case is ASCII's everywhere, although in Turkish 'I' and 'i' are two letters.
 */
void text_adopt_character_set(void);

/*
 * Copies at most `length` bytes of `source`, up to its first NUL, as valid UTF-8 in which every
 * control character, change of direction and stray byte has become '?'. Too long a text is cut
 * between characters. `source` may be `target`. Text is cleaned once, where it enters; outputs then
 * only escape it.
 */
void text_clean(char *target, size_t target_size, const char *source, size_t length);

/* For a `target` that is an array and a NUL-terminated `source`. */
#define TEXT_SET(target, source) text_clean(target, sizeof(target), source, (size_t)-1)

/* A cleaned copy for the caller to free; NULL when memory runs out. */
char *text_clean_copy(const char *source);

/* The terminal columns that clean text takes. */
size_t text_width(const char *text);

/* How many leading bytes of clean text fit in `columns`. */
size_t text_fit(const char *text, size_t columns);

/* The same, but ending at a space where there is one. At least one character. */
size_t text_wrap(const char *text, size_t columns);

struct short_text {
    char text[512];
};

/* Clean text of at most `columns` and then "..", if there was more. */
struct short_text text_shorten(const char *text, size_t columns);

/* The ending of a noun after that count. */
static inline const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Appends to the string in `buffer`, as far as it fits. */
void text_append(char *buffer, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
