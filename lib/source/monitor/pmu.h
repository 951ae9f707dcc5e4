/* Engine use from the i915 PMU, which counts every client, seen or not. */
#pragma once

#include "source/monitor/engines.h"
#include "source/monitor/perf_event.h"

enum { PMU_ENGINES_MAX = 32 };

struct pmu_engine {
    int fd;
    char class_name[SHORT_NAME_SIZE];
    struct perf_count last;
};

struct pmu {
    size_t count; /* 0 when it is not open */
    int failure;  /* then the errno: ENOENT when this GPU has no such PMU */
    struct pmu_engine engines[PMU_ENGINES_MAX];
};

/* Whether this is the GPU inside an Intel processor, which always has the same address. */
bool gpu_is_integrated(const struct gpu *gpu);

struct path pmu_folder(const char *sys, const struct gpu *gpu);

/* Opens all engines or none, and adds their classes to `classes`. */
void pmu_open(struct pmu *pmu, const char *sys, const struct gpu *gpu,
              struct engine_classes *classes);

/* Replaces the use of each class in `reading` with that since the call before. */
void pmu_read(struct pmu *pmu, struct reading *reading);

void pmu_close(struct pmu *pmu);
