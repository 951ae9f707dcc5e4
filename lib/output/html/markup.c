#include "output/html/markup.h"

#include <stdarg.h>
#include <string.h>

static void print_escaped(FILE *page, const char *text)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(page, "&#%d;", *text);
        else
            fputc(*text, page);
    }
}

void markup(FILE *page, const char *template, ...)
{
    va_list arguments;
    va_start(arguments, template);
    for (const char *slot; (slot = strstr(template, "%s")); template = slot + strlen("%s")) {
        fwrite(template, 1, (size_t)(slot - template), page);
        print_escaped(page, va_arg(arguments, const char *));
    }
    va_end(arguments);
    fputs(template, page);
}
