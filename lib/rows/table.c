#include "rows/table.h"

#include <string.h>

const struct grouping_facts groupings[GROUPING_COUNT] = {
#define GROUPING(id, grouper, ...) {__VA_ARGS__},
#include "rows/grouping_table.h"
#undef GROUPING
};

enum grouping grouping_named(const char *name, size_t length)
{
    enum grouping by = 0;
    while (by < GROUPING_COUNT && (strlen(groupings[by].name) != length ||
                                   strncasecmp(groupings[by].name, name, length) != 0))
        by++;
    return by;
}

ptrdiff_t column_find(const struct column *columns, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(columns[i].name, name) == 0)
            return (ptrdiff_t)i;
    return -1;
}

ptrdiff_t table_find(const struct table *table, const char *name)
{
    return column_find(table->columns, table->column_count, name);
}
