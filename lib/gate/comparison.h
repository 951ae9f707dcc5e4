/* Two runs, metric by metric. */
#pragma once

#include "gate/lineup.h"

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

/* What is compared: a kernel, call or region, or the total. */
struct subject {
    const char *name; /* NULL for the total */
    struct attendance before, after;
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

/* How large a difference noise or uncertainty would explain. NaN when neither is known. */
double change_noise(const struct change *change);

struct comparison {
    const struct lineup *lineup;
    const struct evidence *before, *after;
    ARRAY(struct subject) subjects; /* the weightiest first */
    ARRAY(struct change) changes;   /* in their order */
};

/* Of a lineup of two, which it settles with `metrics` and which must outlive it. */
bool comparison_make(struct comparison *comparison, struct lineup *lineup,
                     const char *const *metrics, size_t metric_count, struct error *error);

void comparison_free(struct comparison *comparison);
