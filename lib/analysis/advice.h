/* Judges what limits a workload, by the rules in metrics/advice.tsv. */
#pragma once

#include "analysis/range.h"
#include "rows/sink.h"

/* Replaces the findings about the whole run. Those about kernels stay in front. */
void advice_judge(struct result *result, const struct row *total);

/* The same for a mean of what was judged before. What was said of start-up stays. */
void advice_judge_again(struct result *result, const struct row *judged);

/* After advice_judge() on the working stretch alone: says which part that was, from time zero. */
void advice_add_start_up(struct result *result, struct range stretch, struct range whole);

/*
 * The code of what limits a kernel, of at most 14 characters: static text, or NULL where its
 * counters do not tell. The row must have every metric, whichever -c shows.
 */
const char *advice_limit(const struct result *result, const struct row *row);

/* Adds what limits the row's kernel, if its counters tell. Kernels come in order of their time. */
void advice_judge_kernel(struct result *result, const struct row *row, size_t rank);
