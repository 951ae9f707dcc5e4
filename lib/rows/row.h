/* Rows: named values with units. With marks, they are all that a format or a gate reads. */
#pragma once

#include "base/losses.h"
#include "platform/reading.h"
#include "rows/probe_profile.h"
#include "rows/table.h"

/* One thing that a row is about, such as its name, its context or its core. */
struct key {
    const char *name;
    const char *text; /* clean, but the program's own, so a format must escape it; or NULL */
    char word[14];    /* else the value, which needs no escape; "" when unknown */
    bool is_number;
};

enum { KEYS_MAX = 4 };

/* The first is the grouping's own, and the others narrow it down. */
struct keys {
    struct key items[KEYS_MAX];
    size_t count;
};

static inline const char *key_value(const struct key *key)
{
    return key->text ? key->text : key->word;
}

struct keys_label {
    char text[SPAN_TEXT_SIZE + 32 * KEYS_MAX];
};

/* "thread 7, core 2: draw". It tells the rows of a table apart, and is "" for a total. */
struct keys_label keys_label(const struct keys *keys);

/* Why the device-wide counters of a kernel or region are estimated, not its own, or unknown. */
enum row_flag {
    FLAG_OVERLAP,
    FLAG_SHORT,
    FLAG_UNSAMPLED,
    FLAG_SHARED,
    FLAG_UNRESOLVED,
    FLAG_ELSEWHERE,
    ROW_FLAG_COUNT
};

/* As exports show them. */
extern const char *const row_flag_names[ROW_FLAG_COUNT];

/* Times count from the result's time zero. */
struct row {
    const struct table *table;
    struct keys keys;
    const char *parent; /* of a region: the innermost that is around every run of it; or NULL */
    int64_t start_ns, end_ns;
    int64_t measured_ns; /* the part of that which was sampled: holes are left out */
    int64_t start_shift_ns,
        end_shift_ns; /* by which the wall clock had by then run ahead of ours */
    uint64_t samples;
    struct losses losses;

    uint64_t count;     /* how often a kernel, call or region ran */
    double mean_count;  /* in a mean of repeats, which has `count` rounded; else 0 */
    unsigned int flags; /* a bit for each enum row_flag */

    const struct value *values;  /* one for each of the table's columns */
    const struct value *spreads; /* their standard deviations, in a mean of repeats; else NULL */
    /* Where values are estimates: half the width of each one's 95% interval, 0 if exact. Or NULL.
     */
    const struct value *uncertainties;
    const char *limit; /* the code of the finding on what limits a kernel; static text, or NULL */
    /* Engines, processes and throttle reasons over the row's time. NULL without readings. */
    const struct reading *usage;
    const struct probe_profile *probe; /* of a kernel that --probe named; else NULL */
};

/* Of its kernel, call or region; NULL for any other row. */
static inline const char *row_name(const struct row *row)
{
    return row->keys.items->text;
}

static inline double row_exact_count(const struct row *row)
{
    return row->mean_count > 0 ? row->mean_count : (double)row->count;
}

static inline bool row_has_flag(const struct row *row, enum row_flag flag)
{
    return row->flags >> flag & 1;
}

/* Unknown when there is no such column. */
struct value row_value(const struct row *row, const char *name);

/* With all that it points to but its table, in one block to free. NULL when memory runs out. */
struct row *row_copy(const struct row *row);
