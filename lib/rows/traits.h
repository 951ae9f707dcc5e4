/* What is known of a metric by its name and unit, which is all that JSON keeps of a column. */
#pragma once

#include <string.h>

#include "base/unit.h"
#include "rows/table.h"

enum metric_nature {
    NATURE_LEVEL,   /* a share, rate or median: it says nothing where nothing ran */
    NATURE_SUM,     /* it grows with the work, and is 0 where nothing ran */
    NATURE_MAXIMUM, /* that of several runs is the largest of theirs */
    NATURE_MINIMUM,
};

/* The metrics that people see without asking: of the GPU, of frames, and three kinds for each
 * kernel. */
enum band { BAND_NONE, BAND_HEADLINE, BAND_FRAMES, BAND_PEAK, BAND_SPAN_USUAL, BAND_SPAN_RARE };

enum { BAND_SIZE_MAX = 20 };

/* Of the columns that say for how much of the time each of several sets was counted. */
#define COVERAGE_GROUP "Sets"
#define COVERAGE_SUFFIX "Coverage"

static inline bool column_is_coverage(const struct column *column)
{
    return strcmp(column->group, COVERAGE_GROUP) == 0;
}

/* Of the device monitor's columns. */
#define MONITOR_GROUP "Device"

/* The figure that comes first wherever people read. */
#define LEADING_METRIC "GpuUtilization"

struct traits {
    const char *name;
    enum band band;
    uint8_t place; /* in its band */
    /* For Prometheus, if the column has this kind of unit. Dashboards rely on it: never change one.
     */
    enum unit_kind kind;
    const char *series, *help;
    bool is_no_sum; /* despite its unit; it then has this nature */
    enum metric_nature nature;
};

extern const struct traits traits[];
extern const size_t traits_count;

/* NULL for most. */
const struct traits *column_traits(const struct column *column);

enum metric_nature metric_nature(const struct column *column);

/* Fills `columns` with the numbers of those in the band, best first. Returns how many. */
size_t table_band(const struct table *table, enum band band, size_t columns[BAND_SIZE_MAX]);
