/* What limits a workload, as far as the heuristics of metrics/advice.tsv can tell. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "wire/span.h"

enum { RUN_FINDINGS_MAX = 5, KERNEL_FINDINGS_MAX = 3, HITCHES_MAX = 3 };
enum { FINDINGS_MAX = KERNEL_FINDINGS_MAX + 1 + HITCHES_MAX + RUN_FINDINGS_MAX };

/* All clean text. */
struct finding {
    char kernel[SPAN_TEXT_SIZE]; /* the one that it is about; "" for the whole run */
    bool is_of_frames;
    uint32_t frame;    /* the one that it is about; 0 for all */
    char code[24];     /* stable, for scripts: "memory-bound" */
    char title[48];    /* "stalled on memory" */
    char figures[320]; /* the measurements behind it */
    char advice[256];
    char next_set[48]; /* the set to record next; may be "" */
};

/* Those of kernels, then of frames, then those of the whole run. With none, nothing was judged. */
struct verdict {
    struct finding findings[FINDINGS_MAX];
    size_t count;
    bool has_kernels;   /* the recording has, whether or not any was judged */
    bool has_frames;    /* that were judged */
    bool is_of_stretch; /* of the time in which the GPU worked, and so not of the total */
};

static inline bool finding_is_of_run(const struct finding *finding)
{
    return !*finding->kernel && !finding->is_of_frames;
}
