/* Many runs, metric by metric, and the runs at which each stepped. */
#pragma once

#include "gate/circumstances.h"
#include "gate/lineup.h"
#include "gate/steps.h"

enum shift_kind { SHIFT_STEP, SHIFT_NEW, SHIFT_GONE, SHIFT_KIND_COUNT };

/* As JSON and CSV show them. */
extern const char *const shift_kind_names[SHIFT_KIND_COUNT];

struct shift {
    enum shift_kind kind;
    struct level_step
        step;         /* of a row that is new or gone: its one figure, on the side that has it */
    bool is_doubtful; /* the circumstances of the runs around it may be the cause */
};

/* One metric of one kernel, call or region, or of the total. */
struct metric_history {
    const char *name; /* NULL for the total */
    const struct column *column;
    ARRAY(struct moments) figures; /* one for each run, as evidence_figure() gives it */
    ARRAY(struct shift) shifts;    /* in the order of the runs */
    double weight, size;           /* by which it is ordered; those of one name have the same */
};

struct trend {
    const struct lineup *lineup;
    ARRAY(struct circumstances) circumstances; /* one for each run */
    ARRAY(struct metric_history) histories;    /* the largest step first */
};

/* Of a lineup of up to TREND_RUNS_MAX, which it settles with `metrics` and which must outlive it.
 */
bool trend_make(struct trend *trend, struct lineup *lineup, const char *const *metrics,
                size_t metric_count, struct error *error);

/* NULL for most runs. */
const struct shift *history_shift_at(const struct metric_history *history, size_t run);

void trend_free(struct trend *trend);
