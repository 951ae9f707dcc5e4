#include "rows/traits.h"

#include "base/array.h"
#include "base/unit.h"

/* The durations that are no sums. */
static const struct {
    const char *name;
    enum metric_nature nature;
} order_statistics[] = {
    {"MedianTime", NATURE_LEVEL},
    {"MaxTime", NATURE_MAXIMUM},
    {"MinTime", NATURE_MINIMUM},
};

enum metric_nature metric_nature(const struct column *column)
{
    for (size_t i = 0; i < LENGTH(order_statistics); i++)
        if (strcasecmp(order_statistics[i].name, column->name) == 0)
            return order_statistics[i].nature;
    return unit_adds_up(unit_find(column->unit)) ? NATURE_SUM : NATURE_LEVEL;
}
