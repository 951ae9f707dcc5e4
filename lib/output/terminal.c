#include "output/terminal.h"

#include <langinfo.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/array.h"
#include "base/parse.h"
#include "base/text.h"

enum { DEFAULT_WIDTH = 80, PARAGRAPH_WIDTH_MAX = 100 };

static const char *const style_codes[] = {
    [STYLE_PLAIN] = NULL,   [STYLE_BOLD] = "1",   [STYLE_DIM] = "2",     [STYLE_GOOD] = "32",
    [STYLE_WARNING] = "33", [STYLE_BAD] = "1;31", [STYLE_ACCENT] = "36",
};

/* As with ps, the variable goes before what the terminal says, and holds in a pipe too. */
static size_t asked_width(size_t otherwise)
{
    const char *text = getenv("COLUMNS");
    uint64_t width;
    struct error ignored;
    return text && parse_count(text, 1, UINT16_MAX, &width, &ignored) ? width : otherwise;
}

struct terminal terminal_of(FILE *out)
{
    struct terminal terminal = {.out = out, .width = asked_width(SIZE_MAX)};
    struct winsize size;
    if (!isatty(fileno(out)) || ioctl(fileno(out), TIOCGWINSZ, &size) != 0)
        return terminal;
    const char *no_colour = getenv("NO_COLOR");
    const char *type = getenv("TERM");
    terminal.width = asked_width(size.ws_col ? size.ws_col : DEFAULT_WIDTH);
    terminal.colour = !(no_colour && *no_colour) && !(type && strcmp(type, "dumb") == 0);
    terminal.unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    return terminal;
}

const char *const terminal_levels[2][TERMINAL_LEVELS + 1] = {
    {" ", "_", ".", ",", "-", "=", "+", "*", "#"},
    {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
};

void terminal_print(const struct terminal *terminal, enum style style, const char *format, ...)
{
    const char *code = terminal->colour ? style_codes[style] : NULL;
    if (code)
        fprintf(terminal->out, "\033[%sm", code);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(terminal->out, format, arguments);
    va_end(arguments);
    if (code)
        fputs("\033[m", terminal->out);
}

void terminal_hang(const struct terminal *terminal, enum style style, size_t indent,
                   const char *text)
{
    /* In a pipe it stays one line, for grep. */
    size_t width =
        terminal->width == SIZE_MAX ? SIZE_MAX : MIN(terminal->width, PARAGRAPH_WIDTH_MAX);
    do {
        size_t length = text_wrap(text, width - MIN(width, indent));
        terminal_print(terminal, style, "%.*s", (int)length, text);
        text += length + (text[length] == ' ');
        fprintf(terminal->out, "\n%*s", *text ? (int)indent : 0, "");
    } while (*text);
}

void terminal_paragraph(const struct terminal *terminal, enum style style, size_t indent,
                        const char *text)
{
    if (!*text)
        return;
    fprintf(terminal->out, "%*s", (int)indent, "");
    terminal_hang(terminal, style, indent, text);
}
