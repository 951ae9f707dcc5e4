/* Two runs, metric by metric. */
#pragma once

#include "gate/evidence.h"
#include "rows/sample.h"

enum change_kind {
    CHANGE_UNKNOWN, /* on both sides */
    CHANGE_ONLY_OLD,
    CHANGE_ONLY_NEW,
    CHANGE_SAME,
    CHANGE_UNTESTED, /* one run a side */
    CHANGE_WITHIN_NOISE,
    CHANGE_SIGNIFICANT,
    CHANGE_WITHIN_UNCERTAINTY,
    CHANGE_HIDDEN, /* --top or --only may have left its row out of a side */
    CHANGE_KIND_COUNT
};

/* As JSON and CSV show them. */
extern const char *const change_kind_names[CHANGE_KIND_COUNT];

enum presence { ROW_PRESENT, ROW_ABSENT, ROW_PERHAPS_HIDDEN };

/* What is compared: a kernel, call or region, or the total. */
struct subject {
    const char *name; /* NULL for the total */
    struct attendance {
        enum presence presence;
        double count; /* how often it ran, in a run */
    } before, after;
    double weight; /* the size of its change in the leading column; -1 when unknown */
};

/* Whether it is new or gone. */
static inline bool subject_is_one_sided(const struct subject *subject)
{
    return (subject->before.presence == ROW_ABSENT && subject->after.presence == ROW_PRESENT) ||
           (subject->before.presence == ROW_PRESENT && subject->after.presence == ROW_ABSENT);
}

struct change {
    const struct subject *subject;
    const struct column *column;
    struct moments before, after; /* as estimates_figure() gives them */
    struct value difference, p_value;
    enum change_kind kind;
};

/* The difference, or all of a sum that is new or gone. NaN when unknown. */
double change_shift(const struct change *change);

/* Fill in the first three of a zeroed comparison. The sides have one grouping, and outlive it. */
struct comparison {
    const struct evidence *before, *after;
    bool is_for_people; /* who get one metric for each name, unless they choose */

    ARRAY(struct column) columns;
    bool columns_were_chosen;
    const struct column *leading;   /* the first chosen, or else the total time; NULL with none */
    ARRAY(struct subject) subjects; /* the weightiest first */
    ARRAY(struct change) changes;   /* in their order */
    struct warnings warnings;       /* about the pair; each side has its own too */
};

static inline bool comparison_is_named(const struct comparison *comparison)
{
    return comparison->before->run.result.table->by != BY_TOTAL;
}

/* Whether it leaves out all metrics but the leading one. */
static inline bool comparison_is_brief(const struct comparison *comparison)
{
    return comparison->is_for_people && comparison_is_named(comparison) &&
           !comparison->columns_were_chosen;
}

/* `metrics` are lists of names and globs, as -c takes them; with none, all are compared. */
bool comparison_make(struct comparison *comparison, const char *const *metrics, size_t metric_count,
                     struct error *error);

void comparison_free(struct comparison *comparison);
