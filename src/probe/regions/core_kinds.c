#include "probe/regions/core_kinds.h"

#include <glob.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t pmu_types[CORE_KINDS_MAX];
static size_t pmu_count;

static void add_pmu(const char *path)
{
    char text[16];
    FILE *file = fopen(path, "rce");
    if (!file)
        return;
    if (fgets(text, sizeof text, file))
        pmu_types[pmu_count++] = strtoul(text, NULL, 10);
    fclose(file);
}

/* They are cpu_core, cpu_atom and cpu_lowpower. A CPU with one kind has only "cpu". */
static void find_pmus(void)
{
    glob_t found;
    if (glob("/sys/bus/event_source/devices/cpu_*/type", 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc && pmu_count < CORE_KINDS_MAX; i++)
        add_pmu(found.gl_pathv[i]);
    globfree(&found);
}

size_t core_kinds_configure(const struct cpu_event *event, uint64_t configs[CORE_KINDS_MAX])
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_pmus);
    configs[0] = event->config;
    if (!pmu_count || (event->type != PERF_TYPE_HARDWARE && event->type != PERF_TYPE_HW_CACHE))
        return 1;
    for (size_t i = 0; i < pmu_count; i++)
        configs[i] = event->config | pmu_types[i] << PERF_PMU_TYPE_SHIFT;
    return pmu_count;
}
