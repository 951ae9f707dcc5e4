/* The metrics that come from the program's spans, and not from the GPU's counters. */
#pragma once

#include "rows/table.h"

/* The groups of the columns that time spans, and that add up counters carried by them. */
#define SPAN_GROUP "Spans"
#define SPAN_COUNTER_GROUP "Counted in spans"

enum { COUNTER_KINDS_MAX = 256 };

enum span_metric {
    METRIC_FRAME_TIME,
    METRIC_FRAME_GPU_TIME,
    METRIC_FRAME_CPU_TIME,
    METRIC_PRESENT_WAIT_TIME,
    METRIC_COMPILE_TIME,
    METRIC_COUNT,
    METRIC_TOTAL_TIME,
    METRIC_MEDIAN_TIME,
    METRIC_MIN_TIME,
    METRIC_MAX_TIME,
    METRIC_ACTIVE_TIME,
    METRIC_OVERLAP,
    METRIC_SAMPLED,
    METRIC_SHORT,
    METRIC_FAILED,
    METRIC_DEVICE_TIME,
    METRIC_BYTES,
    METRIC_BANDWIDTH,
    METRIC_TIME_SHARE,
    METRIC_P95_TIME,
    METRIC_P99_TIME,
    METRIC_COVERED,
    METRIC_KERNELS,
    METRIC_KERNEL_TIME,
    SPAN_METRIC_COUNT,
};

/* Of one row that is made of spans. */
extern const struct span_metric_facts {
    unsigned int groupings; /* a bit for each whose rows have it */
    bool needs_samples, needs_launches;
    struct column column;
} span_metrics[SPAN_METRIC_COUNT];

enum span_measure { MEASURE_COUNT, MEASURE_TIME, MEASURE_BYTES, SPAN_MEASURE_COUNT };
enum { PROGRAM_KERNEL_TIME = 1, PROGRAM_METRIC_COUNT = 8 };

/* Of all spans of a kind, in a total or a window. */
extern const struct program_metric {
    enum span_kind kind;
    enum span_measure measure;
    struct column column;
} program_metrics[PROGRAM_METRIC_COUNT];

#define FRAME_GROUP "Frames"

enum frame_metric {
    FRAMES_COUNT,
    FRAMES_RATE,
    FRAMES_LOW_RATE,
    FRAMES_MEDIAN_TIME,
    FRAMES_P99_TIME,
    FRAMES_MAX_TIME,
    FRAME_METRIC_COUNT,
};

/* Of the frames that end in a total or a window. */
extern const struct column frame_metrics[FRAME_METRIC_COUNT];

/* Whether that is the name of one, in rows of that grouping. */
bool metric_is_of_spans(enum grouping by, const char *name);
