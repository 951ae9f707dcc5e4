/* Owns the terminal: takes it, draws clipped text on it, and gives it back whatever happens. */
#pragma once

#include "base/error.h"
#include "output/terminal.h"

bool screen_open(bool ascii, struct error *error);
void screen_close(void);

struct box {
    int top, left, height, width;
};

/* Blanks the next picture and gives its size. screen_show() then sends what changed. */
struct box screen_begin(void);
void screen_show(void);

/* Cuts lines off one end of `box`, as far as it has them, and returns them. */
struct box box_take_top(struct box *box, int height);
struct box box_take_bottom(struct box *box, int height);
struct box box_take_left(struct box *box, int width);

/* Writes along one line, and never past `right`. */
struct pen {
    int y, x, right;
    bool inverse, faint;
};

/* For a line that `box` lacks, a pen that writes nothing. */
struct pen pen_at(struct box box, int line);

void pen_print(struct pen *pen, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Clean text in a field of `width` columns. Too long a text ends in an ellipsis. */
void pen_left(struct pen *pen, enum style style, int width, const char *text);
void pen_right(struct pen *pen, enum style style, int width, const char *text);

void pen_repeat(struct pen *pen, enum style style, int count, const char *glyph);

/* Writes at the right end of the line, and keeps later text clear of it. */
void pen_end(struct pen *pen, enum style style, const char *text);

static inline int pen_room(const struct pen *pen)
{
    return pen->right > pen->x ? pen->right - pen->x : 0;
}

/* Wraps clean text into the top of `box`, and takes the lines that it used. */
void box_paragraph(struct box *box, enum style style, const char *text);

enum { EIGHTHS = 8 };

/* Each is one column wide. */
struct glyphs {
    const char *rule, *side, *tick, *corners[4];
    const char *bar, *bar_half, *bar_track;
    const char *const *levels; /* from 0 to EIGHTHS */
    const char *dot, *pointer, *ellipsis, *times, *lost;
};

extern const struct glyphs *glyphs;

/* Returned by value, so that `label(...).text` can be an argument. */
struct label {
    char text[256];
};

struct label label(const char *format, ...) __attribute__((format(printf, 1, 2)));
