/* Engine use from the PMU of i915 or xe, which counts every client, seen or not. */
#pragma once

#include "source/monitor/engines.h"
#include "source/monitor/perf_event.h"

enum { PMU_ENGINES_MAX = 32 };

struct pmu_engine {
    int fd, total_fd; /* the second is xe's, which counts ticks and not time; else -1 */
    char class_name[SHORT_NAME_SIZE];
    uint64_t last_busy, last_total;
};

struct pmu {
    size_t count; /* 0 when it is not open */
    int failure;  /* then the errno: ENOENT when this GPU has no such PMU */
    bool was_read;
    struct pmu_engine engines[PMU_ENGINES_MAX];
};

/* Whether this is the GPU inside an Intel processor, which always has the same address. */
bool gpu_is_integrated(const struct gpu *gpu);

struct path pmu_folder(const char *sys, const struct gpu *gpu);

/* Opens all engines or none, and adds their classes to `classes`. xe's keeps the GPU awake until it
 * is closed, and is opened only with a `node` that is not -1. */
void pmu_open(struct pmu *pmu, const char *sys, const struct gpu *gpu, int node,
              struct engine_classes *classes);

/* Replaces the use of each class with that since the call before. False if there was none. */
bool pmu_read(struct pmu *pmu, struct engine_reading engines[], size_t count);

void pmu_close(struct pmu *pmu);
