/* Makes one run of several that each had another metric set. */
#pragma once

#include "rows/run.h"
#include "rows/selection.h"

/*
 * Fills an empty run. `runs` have all their metrics, and it has those of `metrics`, with a verdict
 * and limits from all of them.
 */
bool set_runs_merge(struct run *merged, const struct run *runs, size_t count,
                    struct metric_choice metrics, struct error *error);
