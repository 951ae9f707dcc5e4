/* What the terminal, pipe or file that a table goes to can show. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
    STYLE_ACCENT
};

struct terminal {
    FILE *out;
    size_t width; /* SIZE_MAX for a pipe or a file, unless COLUMNS is set */
    bool colour;  /* false when piped, under NO_COLOR, or with TERM=dumb */
    bool unicode;
};

struct terminal terminal_of(FILE *out);

enum { TERMINAL_LEVELS = 8 };

/* The marks of a sparkline, in ASCII and in Unicode, from blank to full. */
extern const char *const terminal_levels[2][TERMINAL_LEVELS + 1];

void terminal_print(const struct terminal *terminal, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Prints clean text as whole lines that fit, each indented. */
void terminal_paragraph(const struct terminal *terminal, enum style style, size_t indent,
                        const char *text);

/* The same where the first line has been printed up to the indent, as after a label. */
void terminal_hang(const struct terminal *terminal, enum style style, size_t indent,
                   const char *text);
