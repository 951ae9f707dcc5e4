#include "base/tsv.h"

#include <stdio.h>
#include <string.h>

static void split(struct tsv_row *row)
{
    char *rest = row->line, *end = strchr(rest, '\0');
    for (size_t i = 0; i < TSV_FIELDS_MAX; i++) {
        char *field = strsep(&rest, "\t");
        row->fields[i] = field && strcmp(field, "-") != 0 ? field : end;
    }
}

bool tsv_next(const char **cursor, struct tsv_row *row)
{
    while (**cursor) {
        const char *line = *cursor, *end = strchrnul(line, '\n');
        *cursor = *end ? end + 1 : end;
        if (line == end || *line == '#')
            continue;
        snprintf(row->line, sizeof row->line, "%.*s", (int)(end - line), line);
        split(row);
        return true;
    }
    return false;
}
