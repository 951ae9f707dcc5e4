/* Fits counters to a chip's hardware, and turns what it counted into their values. */
#pragma once

#include "nvidia/common/cupti_calls.h"
#include "source/nvidia/module.h"

struct chip {
    CUpti_ProfilerType profiler;
    char name[32];             /* "GH100" */
    struct image availability; /* which counters this very part has; the caller fills it */
};

/* Starts CUPTI's profiler, checks that it serves this GPU, and names the chip. */
bool chip_identify(struct chip *chip, CUdevice device, struct refusal *refusal);

/* A zeroed schedule is empty. */
struct schedule {
    CUpti_Profiler_Host_Object *host;
    const struct name_list *list;
    struct image config;
    size_t passes;
};

/* Borrows `list`. Free the schedule even after a failure. */
bool schedule_make(struct schedule *schedule, const struct chip *chip, const struct name_list *list,
                   struct refusal *refusal);

/* Gives one value a name, for one sample or range of `data`. */
bool schedule_evaluate(const struct schedule *schedule, const struct image *data, size_t index,
                       double *values, struct refusal *refusal);

void schedule_free(struct schedule *schedule);

/* 0 when the chip lacks one of them. */
size_t chip_count_passes(const struct chip *chip, const struct name_list *list);
