/* Judges what limits a workload, by the rules in metrics/advice.tsv. */
#pragma once

#include "rows/sink.h"

/* Replaces the findings about the whole run. */
void advice_judge(struct result *result, const struct row *total);

/* Adds what limits the row's kernel, if its counters tell. At most KERNEL_FINDINGS_MAX times. */
void advice_judge_kernel(struct result *result, const struct row *row);
