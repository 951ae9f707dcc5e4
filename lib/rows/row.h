/* Rows: named values with units. They are all that an output format or a gate reads. */
#pragma once

#include "analysis/spans/split.h"
#include "base/warnings.h"
#include "counters/context.h"
#include "rows/probe_profile.h"
#include "rows/verdict.h"

enum grouping { BY_TOTAL, BY_CONTEXT, BY_REPORT, BY_KERNEL, BY_CALL, BY_REGION, GROUPING_COUNT };

/* As --by takes them and JSON shows them. */
extern const char *const grouping_names[GROUPING_COUNT];

static inline bool grouping_is_by_span(enum grouping by)
{
    return by == BY_KERNEL || by == BY_CALL || by == BY_REGION;
}

/* Why the device-wide counters of a kernel or region are not quite its own. */
enum row_flag { FLAG_OVERLAP, FLAG_SHORT, FLAG_UNSAMPLED, ROW_FLAG_COUNT };

/* As exports show them. Each is also the code of a warning. */
extern const char *const row_flag_names[ROW_FLAG_COUNT];

/* The groups of the columns that time spans, and that add up counters carried by them. */
#define SPAN_GROUP "Spans"
#define SPAN_COUNTER_GROUP "Counted in spans"

/* Times count from time zero, the earliest sample or span. */
struct row {
    int64_t start_ns, end_ns;
    int64_t measured_ns; /* the part of that which was sampled: holes are left out */
    uint64_t samples;
    struct losses losses;

    bool has_context;
    uint32_t context;      /* may be CONTEXT_IDLE */
    const char *name;      /* of a kernel, call or region, as clean text; else NULL */
    uint64_t count;        /* how often that ran */
    double mean_count;     /* in a mean of repeats, which has `count` rounded; else 0 */
    unsigned int flags;    /* a bit for each enum row_flag */
    struct span_part part; /* when `name` is that of one thread's or core's part of a region */

    const struct value *values;  /* one for each of the result's columns */
    const struct value *spreads; /* their standard deviations, in a mean of repeats; else NULL */
    /* Engines, processes and throttle reasons over the row's time. NULL without readings. */
    const struct reading *usage;
    const struct probe_profile *probe; /* of a kernel that --probe named; else NULL */
};

static inline double row_exact_count(const struct row *row)
{
    return row->mean_count > 0 ? row->mean_count : (double)row->count;
}

/* For a format that gives the thread and the core fields of their own. */
static inline const char *row_own_name(const struct row *row)
{
    return row->part.region ? row->part.region : row->name;
}

static inline bool row_has_flag(const struct row *row, enum row_flag flag)
{
    return row->flags >> flag & 1;
}

struct capture_totals {
    uint64_t reports;
    int64_t duration_ns, measured_ns;
    struct losses losses;
    bool complete;
};

struct run;
struct span_survey;

/* What is said once of all the rows. Its totals and warnings grow until the end. */
struct result {
    struct gpu gpu;
    char command[sizeof((struct recording_header *)0)->command];
    char set[256];        /* "" with no counter source */
    int64_t period_ns;    /* 0 when unknown */
    int64_t zero_ns;      /* time zero on the CPU clock */
    int64_t wall_zero_ns; /* the same since 1970; 0 when unknown */

    enum grouping by;
    int64_t interval_ns; /* of each row's window; 0 when rows are not windows */
    const struct column *columns;
    size_t column_count;
    bool columns_were_chosen; /* with -c */

    /* For a sink that takes spans: every command's device times. Gone after the sink's end. */
    const struct span_survey *spans;

    struct capture_totals capture;
    struct warnings warnings;
    bool is_cut;                 /* --from or --to left some of the capture out of the rows */
    struct value others_percent; /* usage_of_others(); unknown without a command or readings */

    /* At the end only. */
    const struct row *total; /* of all that was selected, whatever the grouping */
    struct verdict verdict;
    const struct run *runs; /* of `stat -r`, whose rows are their means */
    size_t run_count;
};

/* The number of the column with that name, in any letter case; -1 when there is none. */
ptrdiff_t column_find(const struct column *columns, size_t count, const char *name);

/* One row's values with their columns. */
struct metrics_view {
    const struct column *columns;
    const struct value *values;
    size_t count;
};

/* These two give unknown when there is no such column. */
struct value metrics_value(struct metrics_view metrics, const char *name);
struct value row_value(const struct result *result, const struct row *row, const char *name);

struct context_name {
    char text[12];
};

/* "0x20", "idle" or "unknown". */
struct context_name context_name(uint32_t context);

/* A stretch of the timeline: one context's turn on the GPU, or a hole. */
struct slice {
    int64_t start_ns, end_ns;
    bool is_hole;
    uint32_t context;
};

/* Where rows go. Embed it in the real thing. Nothing that it is given outlasts the call. */
struct row_sink {
    /* Just before the first row or slice, so never when there is no data. */
    bool (*begin)(struct row_sink *sink, const struct result *result, struct error *error);
    bool (*row)(struct row_sink *sink, const struct result *result, const struct row *row,
                struct error *error);
    /* May be NULL. Slices come in order of time, whatever the grouping. */
    bool (*slice)(struct row_sink *sink, const struct result *result, const struct slice *slice,
                  struct error *error);
    bool (*end)(struct row_sink *sink, const struct result *result, struct error *error);
    /*
     * May be NULL, which saves a pass. Gets each span that starts in the selected range, whatever
     * the grouping. Its times are the CPU's: take off the result's `zero_ns`.
     */
    bool (*span)(struct row_sink *sink, const struct result *result,
                 const struct decoded_span *span, struct error *error);
};
