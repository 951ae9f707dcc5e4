#include "source/nvidia/nvml_processes.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "source/monitor/proc_stat.h"

/* The driver looks at its processes a few times a second, so a shorter window is often empty. */
#define USE_WINDOW_NS NS_PER_S

enum { PROCESSES_MAX = 1024 };

/* 0 when it is gone, or in another PID namespace. */
static uint32_t parent_of(uint32_t pid)
{
    struct proc_stat stat;
    return proc_stat_read(&stat, "/proc", pid) ? stat.parent : 0;
}

static bool descends_from_us(uint32_t pid)
{
    for (size_t depth = 0; pid && depth < ANCESTORS_MAX; depth++)
        if ((pid = parent_of(pid)) == (uint32_t)getpid())
            return true;
    return false;
}

static struct process_reading *find_process(struct reading *reading, uint32_t pid)
{
    ARRAY_FOREACH (process, &reading->processes)
        if (process->pid == pid)
            return process;
    return NULL;
}

static bool add_process(struct reading *reading, const struct nvml_process *listed)
{
    if (listed->pid == (uint32_t)getpid() || find_process(reading, listed->pid))
        return true;
    struct process_reading *process = array_append(&reading->processes);
    if (!process)
        return false;
    process->pid = listed->pid;
    process->profiled = descends_from_us(listed->pid);
    char name[sizeof process->name];
    bool named = file_read_text(path_of("/proc/%u/comm", listed->pid).text, name, sizeof name);
    TEXT_SET(process->name, named ? name : "?");
    if (listed->memory_bytes != UINT64_MAX) {
        struct memory_reading *vram =
            region_named(process->memory, &process->region_count, "vram0");
        vram->total_bytes = vram->resident_bytes = value_integer(listed->memory_bytes);
    }
    return true;
}

static void read_use(const struct nvml *nvml, nvml_device device, struct reading *reading)
{
    struct nvml_process_use uses[PROCESSES_MAX];
    uint32_t count = LENGTH(uses);
    int64_t since_us = (clock_read_ns(CLOCK_REALTIME) - USE_WINDOW_NS) / NS_PER_US;
    enum nvml_result result = nvml->process_use(device, uses, &count, (uint64_t)since_us);
    if (result != NVML_SUCCESS && result != NVML_NOT_FOUND)
        return;
    /* It names only those that worked. */
    ARRAY_FOREACH (process, &reading->processes)
        process->busy_percent[0] = value_real(0);
    for (uint32_t i = 0; result == NVML_SUCCESS && i < count; i++) {
        struct process_reading *process = find_process(reading, uses[i].pid);
        if (process)
            process->busy_percent[0] = value_real(uses[i].sm_percent);
    }
}

bool nvml_read_processes(const struct nvml *nvml, nvml_device device, struct reading *reading,
                         bool *listed, struct error *error)
{
    nvml_process_lister *const listers[] = {nvml->compute_processes, nvml->graphics_processes};
    reading->processes.count = 0;
    *listed = false;
    for (size_t kind = 0; kind < LENGTH(listers); kind++) {
        struct nvml_process processes[PROCESSES_MAX];
        uint32_t count = LENGTH(processes);
        if (listers[kind](device, &count, processes) != NVML_SUCCESS)
            continue;
        *listed = true;
        for (uint32_t i = 0; i < count; i++)
            if (!add_process(reading, &processes[i]))
                return fail_no_memory(error);
    }
    if (reading->processes.count && reading->engine_count)
        read_use(nvml, device, reading);
    return true;
}
