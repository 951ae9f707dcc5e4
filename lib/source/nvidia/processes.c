#include "source/nvidia/processes.h"

#include <unistd.h>

#include "base/clock.h"
#include "source/monitor/proc_stat.h"
#include "source/nvidia/nvidia.h"

static bool is_listed(const struct nvml_processes *list, uint32_t pid)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].pid == pid)
            return true;
    return false;
}

bool nvml_list_processes(const struct nvml *nvml, nvml_device device, struct nvml_processes *list)
{
    nvml_process_lister *const listers[] = {nvml->compute_processes, nvml->graphics_processes};
    bool tells = false;
    list->count = 0;
    for (size_t kind = 0; kind < LENGTH(listers); kind++) {
        struct nvml_process *found = list->items + list->count;
        uint32_t count = NVML_PROCESSES_MAX - list->count;
        if (!listers[kind] || listers[kind](device, &count, found) != NVML_SUCCESS)
            continue;
        tells = true;
        for (uint32_t i = 0; i < count; i++)
            if (found[i].pid != (uint32_t)getpid() && !is_listed(list, found[i].pid))
                list->items[list->count++] = found[i];
    }
    return tells;
}

bool nvml_list_uses(const struct nvml *nvml, nvml_device device, uint64_t since_wall_us,
                    struct nvml_uses *uses)
{
    uint32_t count = NVML_PROCESSES_MAX;
    enum nvml_result result =
        NVML_ASK(nvml, process_use, device, uses->items, &count, since_wall_us);
    uses->count = 0;
    uses->newest_wall_us = since_wall_us;
    for (uint32_t i = 0; result == NVML_SUCCESS && i < count; i++) {
        const struct nvml_process_use use = uses->items[i];
        if (use.wall_us <= since_wall_us)
            continue;
        uses->items[uses->count++] = use;
        uses->newest_wall_us = MAX(uses->newest_wall_us, use.wall_us);
    }
    return result == NVML_SUCCESS || result == NVML_NOT_FOUND;
}

bool pid_descends_from_us(uint32_t pid)
{
    struct proc_stat stat = {.parent = pid};
    for (size_t depth = 0; depth < ANCESTORS_MAX && proc_stat_read(&stat, "/proc", stat.parent);
         depth++)
        if (stat.parent == (uint32_t)getpid())
            return true;
    return false;
}

/* An entry is a process's mean use from the time that was asked for until its own. */
static void add_work(const struct nvml_uses *uses, uint64_t *since_wall_us, struct gpu_use *use)
{
    uint64_t busy_ns = value_known(use->busy_ns) ? use->busy_ns.integer : 0;
    for (const struct nvml_process_use *entry = uses->items; entry < uses->items + uses->count;
         entry++) {
        uint64_t percent = entry->sm_percent + entry->encoder_percent + entry->decoder_percent;
        if (pid_descends_from_us(entry->pid))
            busy_ns += (entry->wall_us - *since_wall_us) * NS_PER_US * percent / 100;
    }
    *since_wall_us = uses->newest_wall_us;
    use->busy_ns = value_integer(busy_ns);
}

void nvml_find_use(const struct device *device, uint64_t *since_wall_us, struct gpu_use *use)
{
    nvml_device handle;
    const struct nvml *nvml = nvml_open(device->gpu.address, &handle, &(struct error){0});
    struct nvml_processes list;
    struct nvml_uses uses;
    if (!nvml)
        return;
    if (!use->is_held && nvml_list_processes(nvml, handle, &list))
        for (uint32_t i = 0; i < list.count; i++)
            use->is_held |= pid_descends_from_us(list.items[i].pid);
    if (!use->is_held)
        return;
    uint64_t now_us = (uint64_t)(clock_read_ns(CLOCK_REALTIME) / NS_PER_US);
    /* After a rest, an entry's mean would be taken for that of all the time since. */
    *since_wall_us = *since_wall_us ? MAX(*since_wall_us, now_us - NVML_USE_AGE_MAX_US) : now_us;
    if (nvml_list_uses(nvml, handle, *since_wall_us, &uses))
        add_work(&uses, since_wall_us, use);
}
