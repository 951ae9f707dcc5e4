/*
 * Rows as JSON. json-c escapes every text, but a tree of its objects for each of a million rows
 * would take twenty times as long as decoding them, so the numbers are put between by hand.
 */
#pragma once

#include "output/json/parts.h"
#include "output/line.h"

/* A zeroed writer is ready for json_row_prepare(). */
struct json_row_writer {
    struct line line;
    struct line keys;       /* `,"Name":` for each column, one after the other */
    ARRAY(size_t) key_ends; /* in `keys` */
};

bool json_row_prepare(struct json_row_writer *writer, const struct table *table,
                      struct error *error);

/* Adds the row's members to the writer's line, without the braces around them. */
void json_row_add(struct json_row_writer *writer, const struct row *row);

/* Adds `before`, then the object, which it takes. */
void json_line_add(struct line *line, const char *before, struct json_object *object);

void json_row_writer_free(struct json_row_writer *writer);
