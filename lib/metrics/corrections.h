/* Mends published definitions by the table in metrics/corrections.tsv. */
#pragma once

#include "metrics/metric_set.h"

bool corrections_apply(struct metric_set *set, struct error *error);
