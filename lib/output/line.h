/* A line of an export, built in memory so that it is written whole. */
#pragma once

#include <stdio.h>

#include "base/array.h"
#include "base/decimal.h"
#include "base/error.h"

/* A zeroed line is empty. After memory has run out, adding does nothing and writing fails. */
struct line {
    ARRAY(char) text;
    bool out_of_memory;
};

/* Where to put up to `size` more bytes, before line_commit(). NULL when memory runs out. */
static inline char *line_room(struct line *line, size_t size)
{
    line->out_of_memory |= !array_reserve(&line->text, line->text.count + size + 1);
    return line->out_of_memory ? NULL : line->text.items + line->text.count;
}

static inline void line_commit(struct line *line, const char *end)
{
    line->text.count = (size_t)(end - line->text.items);
}

static inline void line_add_bytes(struct line *line, const char *bytes, size_t size)
{
    char *end = line_room(line, size);
    if (end)
        line_commit(line, mempcpy(end, bytes, size));
}

static inline void line_add_line(struct line *line, const struct line *part)
{
    line->out_of_memory |= part->out_of_memory;
    if (part->text.count)
        line_add_bytes(line, part->text.items, part->text.count);
}

/* NULL stands for text that could not be allocated. */
static inline void line_add(struct line *line, const char *text)
{
    if (text)
        line_add_bytes(line, text, strlen(text));
    else
        line->out_of_memory = true;
}

/* `before`, then the number. */
static inline void line_add_number(struct line *line, const char *before, int64_t number)
{
    line_add(line, before);
    char *end = line_room(line, DECIMAL_SIZE);
    if (end)
        line_commit(line, decimal_signed(end, number));
}

/* Empties the line. `out` keeps any write error for its owner to find. */
static inline bool line_write(struct line *line, FILE *out, struct error *error)
{
    if (line->out_of_memory)
        return fail_no_memory(error);
    if (line->text.count)
        fwrite_unlocked(line->text.items, 1, line->text.count, out);
    line->text.count = 0;
    return true;
}
