#include "gpuprof/top/screen.h"

#include <curses.h>
#include <stdarg.h>
#include <termios.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "gpuprof/capture/signals.h"

enum { LINE_SIZE = 1024, ESCAPE_DELAY_MS = 50 };

static const struct glyphs unicode_glyphs = {
    .rule = "─",
    .side = "│",
    .tick = "┤",
    .corners = {"╭", "╮", "╰", "╯"},
    .bar = "━",
    .bar_half = "╸",
    .bar_track = "─",
    .levels = terminal_levels[true],
    .dot = "·",
    .pointer = "▸",
    .ellipsis = "…",
    .times = "×",
    .lost = "!",
};

static const struct glyphs ascii_glyphs = {
    .rule = "-",
    .side = "|",
    .tick = "+",
    .corners = {"+", "+", "+", "+"},
    .bar = "#",
    .bar_half = "=",
    .bar_track = ".",
    .levels = terminal_levels[false],
    .dot = "|",
    .pointer = ">",
    .ellipsis = "~",
    .times = "x",
    .lost = "!",
};

const struct glyphs *glyphs = &ascii_glyphs;

/* The terminal's own eight colours, so that its theme, light or dark, holds. */
static const struct {
    short colour;
    attr_t attributes;
} looks[] = {
    [STYLE_PLAIN] = {-1, A_NORMAL},
    [STYLE_BOLD] = {-1, A_BOLD},
    [STYLE_DIM] = {-1, A_DIM},
    [STYLE_GOOD] = {COLOR_GREEN, A_NORMAL},
    [STYLE_WARNING] = {COLOR_YELLOW, A_NORMAL},
    [STYLE_BAD] = {COLOR_RED, A_BOLD},
    [STYLE_ACCENT] = {COLOR_CYAN, A_NORMAL},
};

static SCREEN *screen;
static bool in_colour;

/* What puts the terminal right when a signal kills us, where ncurses cannot safely be called. */
static struct termios modes;
static char farewell[256];

static void rescue(void)
{
    if (write(STDOUT_FILENO, farewell, strlen(farewell)) >= 0)
        tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
}

/* Once ncurses knows the terminal. Signals that are handled or ignored already stay so. */
static void arm_rescue(void)
{
    /* Plain text, a visible cursor, ordinary keys, and the screen that was there before. */
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    for (size_t i = 0; i < LENGTH(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);
        if (sequence)
            text_append(farewell, sizeof farewell, "%.*s", (int)strcspn(sequence, "$"), sequence);
    }
    signals_set_last_act(rescue);
}

bool screen_open(bool ascii, struct error *error)
{
    struct terminal terminal = terminal_of(stdout);
    tcgetattr(STDOUT_FILENO, &modes); /* before ncurses changes them */
    screen = newterm(NULL, stdout, stdin);
    if (!screen || !tigetstr("cup")) {
        screen_close();
        const char *type = getenv("TERM");
        return fail_input(error,
                          "cannot draw on a terminal of type '%s'; set TERM, or write rows with "
                          "--format table",
                          type ? type : "");
    }
    arm_rescue();
    glyphs = terminal.unicode && !ascii ? &unicode_glyphs : &ascii_glyphs;
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    in_colour =
        terminal.colour && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (size_t style = 1; in_colour && style < LENGTH(looks); style++)
        init_pair((short)style, looks[style].colour, -1);
    return true;
}

void screen_close(void)
{
    if (!screen)
        return;
    endwin();
    signals_set_last_act(NULL);
    delscreen(screen);
    screen = NULL;
}

struct box screen_begin(void)
{
    erase();
    return (struct box){0, 0, LINES, COLS};
}

void screen_show(void)
{
    refresh();
}

struct box box_take_top(struct box *box, int height)
{
    struct box taken = {box->top, box->left, MAX(MIN(height, box->height), 0), box->width};
    box->top += taken.height;
    box->height -= taken.height;
    return taken;
}

struct box box_take_bottom(struct box *box, int height)
{
    height = MAX(MIN(height, box->height), 0);
    box->height -= height;
    return (struct box){box->top + box->height, box->left, height, box->width};
}

struct box box_take_left(struct box *box, int width)
{
    struct box taken = {box->top, box->left, box->height, MAX(MIN(width, box->width), 0)};
    box->left += taken.width;
    box->width -= taken.width;
    return taken;
}

struct pen pen_at(struct box box, int line)
{
    bool exists = line >= 0 && line < box.height;
    return (struct pen){
        .y = box.top + line, .x = box.left, .right = box.left + (exists ? box.width : 0)};
}

/* Each character beyond ASCII becomes a '?' for every column that it would have taken. */
static void make_ascii(char *text)
{
    char *target = text;
    for (const char *source = text; *source;) {
        char character[sizeof "\U0010ffff"] = {*source++};
        for (size_t size = 1; size < sizeof character - 1 && (*source & 0xc0) == 0x80; size++)
            character[size] = *source++;
        for (size_t columns = text_width(character); columns > 0; columns--)
            *target++ = (char)(character[1] ? '?' : character[0]);
    }
    *target = '\0';
}

static attr_t attributes_of(const struct pen *pen, enum style style)
{
    return looks[style].attributes | (pen->inverse ? A_REVERSE : A_NORMAL) |
           (pen->faint ? A_DIM : A_NORMAL);
}

static short pair_of(enum style style)
{
    return (short)(in_colour ? style : 0);
}

static void put(struct pen *pen, enum style style, char *text)
{
    text[text_fit(text, (size_t)pen_room(pen))] = '\0';
    if (glyphs == &ascii_glyphs)
        make_ascii(text);
    attr_set(attributes_of(pen, style), pair_of(style), NULL);
    if (*text)
        mvaddstr(pen->y, pen->x, text);
    pen->x += (int)text_width(text);
}

void pen_print(struct pen *pen, enum style style, const char *format, ...)
{
    char text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    TEXT_SET(text, text);
    put(pen, style, text);
}

void pen_end(struct pen *pen, enum style style, const char *text)
{
    struct pen end = *pen;
    end.x = pen->right = MAX(pen->x, pen->right - (int)text_width(text));
    pen_print(&end, style, "%s", text);
}

void pen_repeat(struct pen *pen, enum style style, int count, const char *glyph)
{
    count = MIN(count, pen_room(pen));
    if (count <= 0)
        return;
    /* Graphs are most of the screen, and this costs far less than writing them as text. */
    wchar_t wide[2] = {0};
    cchar_t cell;
    mbtowc(wide, glyph, strlen(glyph));
    setcchar(&cell, wide, attributes_of(pen, style), pair_of(style), NULL);
    attr_set(A_NORMAL, 0, NULL);
    mvhline_set(pen->y, pen->x, &cell, count);
    pen->x += count;
}

void pen_left(struct pen *pen, enum style style, int width, const char *text)
{
    width = MIN(width, pen_room(pen));
    if (width <= 0)
        return;
    int end = pen->x + width;
    if (text_width(text) <= (size_t)width)
        pen_print(pen, style, "%s", text);
    else
        pen_print(pen, style, "%.*s%s", (int)text_fit(text, (size_t)width - 1), text,
                  glyphs->ellipsis);
    pen_repeat(pen, style, end - pen->x, " ");
}

void pen_right(struct pen *pen, enum style style, int width, const char *text)
{
    int padding = MAX(width - (int)text_width(text), 0);
    pen_repeat(pen, style, padding, " ");
    pen_left(pen, style, width - padding, text);
}

void box_paragraph(struct box *box, enum style style, const char *text)
{
    while (*text && box->height > 0) {
        bool is_last = box->height == 1;
        struct pen pen = pen_at(box_take_top(box, 1), 0);
        size_t length = text_wrap(text, (size_t)box->width);
        if (is_last)
            pen_left(&pen, style, box->width, text);
        else
            pen_print(&pen, style, "%.*s", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

struct label label(const char *format, ...)
{
    struct label made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    TEXT_SET(made.text, made.text);
    return made;
}
