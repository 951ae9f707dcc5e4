/*
 * Rows as JSON. json-c escapes every text, but a tree of its objects for each of a million rows
 * would take twenty times as long as decoding them, so the numbers are put between by hand.
 */
#pragma once

#include "output/json/parts.h"
#include "output/line.h"

/* The names of a table's columns and GPU, escaped once for all its rows. Start zeroed. */
struct json_names {
    struct line gpu;     /* `"gpu":"ADDRESS",` where several were asked for */
    struct line spelled; /* `,"Name":` for each column, one after the other */
    ARRAY(size_t) ends;  /* in `spelled` */
};

bool json_names_spell_gpu(struct json_names *names, const struct result *result,
                          struct error *error);
bool json_names_spell(struct json_names *names, const struct table *table, struct error *error);
void json_names_free(struct json_names *names);

/* Adds the row's members, without the braces around them. */
void json_row_add(struct line *line, const struct json_names *names, const struct row *row);

/* Adds `before`, then the object, which it takes. */
void json_line_add(struct line *line, const char *before, struct json_object *object);
