/* Runs side by side, and the metrics on which they are compared: what a diff and a trend share. */
#pragma once

#include "gate/evidence.h"
#include "rows/sample.h"

/* Fill in the first two of a zeroed lineup. The runs have one grouping, and outlive it. */
struct lineup {
    ARRAY(const struct evidence *) runs;
    bool is_for_people; /* who get one metric for each name, unless they choose */

    ARRAY(struct column) columns;
    bool columns_were_chosen;
    const struct column *leading; /* the first chosen, or else the total time; NULL with none */
    struct warnings warnings;     /* about the runs together; each has its own too */
};

static inline enum grouping lineup_grouping(const struct lineup *lineup)
{
    return (*lineup->runs.items)->run.result.table->by;
}

static inline bool lineup_is_named(const struct lineup *lineup)
{
    return lineup_grouping(lineup) != BY_TOTAL;
}

/* Whether each name has one metric, so that a line stands for a name and all have one unit. */
static inline bool lineup_is_by_name(const struct lineup *lineup)
{
    return lineup_is_named(lineup) && lineup->columns.count == 1;
}

/* Whether it leaves out all metrics but the leading one. */
static inline bool lineup_is_brief(const struct lineup *lineup)
{
    return lineup->is_for_people && lineup_is_named(lineup) && !lineup->columns_were_chosen;
}

/*
 * Chooses the columns, and warns of runs that do not belong together. `metrics` are lists of names
 * and globs, as -c takes them; with none, all are compared.
 */
bool lineup_settle(struct lineup *lineup, const char *const *metrics, size_t metric_count,
                   struct error *error);

/* Whether any run that has data is simulated; unknown when one does not say. */
enum simulated lineup_simulated(const struct lineup *lineup);

void lineup_free(struct lineup *lineup);

/* Why none of its rows has figures, or NULL. */
const char *evidence_emptiness(const struct evidence *evidence);

/* Warns of all that is missing from its figures. */
void evidence_warn_of_gaps(const struct evidence *evidence, struct warnings *warnings,
                           enum warning_id id);

/* Here and below, `name` is NULL for the total. */
struct row_range evidence_rows_named(const struct evidence *evidence, const char *name);

enum presence { ROW_PRESENT, ROW_ABSENT, ROW_PERHAPS_HIDDEN };

struct attendance {
    enum presence presence;
    double count; /* how often it ran, in a run */
};

struct attendance evidence_attendance(const struct evidence *evidence, const char *name);

/* As estimates_figure() gives it, in the unit of `column`. Of no runs unless the row is present. */
struct moments evidence_figure(const struct evidence *evidence, const char *name,
                               const struct column *column);
