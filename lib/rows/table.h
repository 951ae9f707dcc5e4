/* A table: what its rows are about, and the columns that each has a value for. */
#pragma once

#include <stddef.h>

#include "wire/span.h"

enum grouping {
#define GROUPING(id, ...) id,
#include "rows/grouping_table.h"
#undef GROUPING
    GROUPING_COUNT
};

/* For messages: what records copies, and what records kernels and calls. */
#define COMPUTE_TRACERS "--opencl, --level-zero or --cuda"
#define WORK_TRACERS "--opencl, --level-zero, --cuda or --vulkan"

enum { SPAN_KINDS_OF_WORK = 1U << SPAN_KERNEL | 1U << SPAN_TRANSFER | 1U << SPAN_SUBMISSION };

struct grouping_facts {
    const char *name; /* as --by takes it and JSON shows it */

    /* Where rows are made of spans. Elsewhere the title is NULL. */
    const char *title;
    unsigned int span_kinds; /* a bit for each that can make a row */
    const char *noun;        /* for one of those */
    const char *remedy;      /* when there is none */
    bool is_single;          /* a row is one stretch of time, rather than all spans of a name */
    bool takes_sizes;        /* it goes with --per-size */
    bool may_be_absent;      /* a run with none has measured 0 of each, rather than nothing */

    bool follows_time;  /* its rows follow one another, where those of kernels overlap */
    bool takes_windows; /* it goes with -i */
    bool compares;      /* its rows mean the same from run to run */
    bool needs_counters, needs_contexts, lacks_counters;
};

extern const struct grouping_facts groupings[GROUPING_COUNT];

/* In any letter case. GROUPING_COUNT when there is none. */
enum grouping grouping_named(const char *name, size_t length);

static inline bool grouping_is_by_span(enum grouping by)
{
    return groupings[by].title != NULL;
}

struct table {
    enum grouping by;
    int64_t interval_ns; /* of each row's window; 0 when rows are not windows */
    const struct column *columns;
    size_t column_count;
    bool columns_were_chosen; /* with -c */
};

/* Whether its one row is the total. */
static inline bool table_is_total(const struct table *table)
{
    return table->by == BY_TOTAL && !table->interval_ns;
}

/* Whether it has a row for each window or each report. */
static inline bool table_is_series(const struct table *table)
{
    return table->interval_ns || table->by == BY_REPORT;
}

/* Whether rows of it may be of kernels, and so have a limit. */
static inline bool table_has_limits(const struct table *table)
{
    return table->by == BY_KERNEL || table->by == BY_LAUNCH;
}

/* Whether its rows may come by the million, while the recording is being read. */
static inline bool table_streams(const struct table *table)
{
    return table_is_series(table) || table->by == BY_LAUNCH || table->by == BY_FRAME;
}

/* The number of the column with that name, in any letter case; -1 when there is none. */
ptrdiff_t column_find(const struct column *columns, size_t count, const char *name);
ptrdiff_t table_find(const struct table *table, const char *name);
