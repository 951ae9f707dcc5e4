/* Reads the tab-separated tables that are built into the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TSV_FIELDS_MAX = 10 };

struct tsv_row {
    char line[1024];
    char *fields[TSV_FIELDS_MAX]; /* into `line`; "" where the table has "-" or no such field */
};

/* Takes the next line that is no comment, and moves `*cursor` past it. False at the end. */
bool tsv_next(const char **cursor, struct tsv_row *row);
