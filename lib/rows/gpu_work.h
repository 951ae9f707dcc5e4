/* Whose work a row's figures show, and how much of it there was. */
#pragma once

#include "rows/sink.h"

/* Of an engine's time. A desktop's compositor stays below it. */
#define MATERIAL_PERCENT 10.0

/* Whether the metric counts whatever the GPU did, rather than the program's own events. */
bool metric_is_device_wide(const struct result *result, const struct column *column);

/* Of a metric that is a time, or a percentage of the row's time. NaN when unknown. */
double row_metric_ns(const struct row *row, const char *name);

/* Of the busiest engine class, by the driver's accounts. NaN when unknown. */
double row_engine_busy_ns(const struct row *row);

/* The nanoseconds for which the GPU worked, for the command if there was one. NaN when unknown. */
double row_gpu_work(const struct result *result, const struct row *row);

/* Whether the GPU worked during the row, but only for processes other than the command. */
bool row_is_only_others_work(const struct result *result, const struct row *row);

/* Of repeats, a result tells the most work of others and the least of its own. */
void result_keep_worst(struct result *result, struct value others_percent, struct value work_ns);
