/* Judges what limits a workload, by the rules in metrics/advice.tsv. */
#pragma once

#include "analysis/row.h"

void advice_judge(struct verdict *verdict, struct metrics_view metrics);
