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
    CHANGE_KIND_COUNT
};

/* As JSON and CSV show them. */
extern const char *const change_kind_names[CHANGE_KIND_COUNT];

struct change {
    const char *name; /* of a kernel, call or region; else NULL */
    const struct column *column;
    struct moments before, after; /* as sample_figure() gives them */
    struct value difference, p_value;
    enum change_kind kind;
};

/* Fill in the first two of a zeroed comparison. Both have the same grouping, and must outlive it.
 */
struct comparison {
    const struct evidence *before, *after;

    ARRAY(struct column) columns;
    bool columns_were_chosen;
    ARRAY(struct change) changes; /* those of one name are together */
    struct warnings warnings;     /* about the pair; each side has its own too */
};

/* `metrics` are lists of names and globs, as -c takes them; with none, all are compared. */
bool comparison_make(struct comparison *comparison, const char *const *metrics, size_t metric_count,
                     struct error *error);

void comparison_free(struct comparison *comparison);
