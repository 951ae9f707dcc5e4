#include "rows/row.h"

const char *const grouping_names[GROUPING_COUNT] = {
    [BY_TOTAL] = "total",   [BY_CONTEXT] = "context", [BY_REPORT] = "report",
    [BY_KERNEL] = "kernel", [BY_CALL] = "call",       [BY_REGION] = "region",
};

const char *const row_flag_names[ROW_FLAG_COUNT] = {
    [FLAG_OVERLAP] = "overlap",
    [FLAG_SHORT] = "shorter-than-period",
    [FLAG_UNSAMPLED] = "partly-sampled",
};

ptrdiff_t column_find(const struct column *columns, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(columns[i].name, name) == 0)
            return (ptrdiff_t)i;
    return -1;
}

struct value metrics_value(struct metrics_view metrics, const char *name)
{
    ptrdiff_t column = column_find(metrics.columns, metrics.count, name);
    return column < 0 ? value_unknown() : metrics.values[column];
}

struct value row_value(const struct result *result, const struct row *row, const char *name)
{
    return metrics_value((struct metrics_view){result->columns, row->values, result->column_count},
                         name);
}

struct context_name context_name(uint32_t context)
{
    struct context_name name = {"idle"};
    if (context == CONTEXT_IDLE)
        return name;
    if (context == CONTEXT_UNKNOWN)
        return (struct context_name){"unknown"};
    /* By hand, since a per-report export does this for every row. */
    char *end = stpcpy(name.text, "0x");
    for (int shift = (31 - __builtin_clz(context | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *end++ = "0123456789abcdef"[context >> shift & 0xf];
    *end = '\0';
    return name;
}
