#include "source/scout.h"

#include <unistd.h>

#include "base/clock.h"
#include "source/monitor/fdinfo.h"
#include "source/monitor/processes.h"
#include "source/vendors.h"

/* A driver walks a client's buffers to describe it, so a long-lived one is asked less often. */
#define LONGEST_PAUSE_NS (200 * NS_PER_MS)
#define VENDOR_PAUSE_NS (100 * NS_PER_MS)
/* By this age a process's ancestors are known. */
#define STRANGER_AGE_NS (50 * NS_PER_MS)
enum { PAUSES_PER_AGE = 8 };

/* Over all engines. Each driver counts in one of the two. */
struct work {
    uint64_t ns, cycles;
};

struct scouted_client {
    uint64_t id;
    struct work work; /* the most that was seen */
    bool is_present;
};

struct clock_mark {
    uint64_t cycles;
    int64_t ns; /* 0: none yet */
};

struct scouted_gpu {
    struct device device;
    struct gpu_use use;
    ARRAY(struct scouted_client) clients;
    struct work work; /* of ended clients too */
    bool counts_ns;
    struct clock_mark first_mark, last_mark; /* of the clock of its cycles */
    int64_t held_since_ns, due_ns;
    bool is_read; /* in this look */
    int64_t vendor_due_ns;
    uint64_t vendor_mark;
};

struct scout {
    struct process_table processes;
    size_t count;
    struct scouted_gpu gpus[];
};

static bool is_command(const struct process *process)
{
    return process->profiled && !process->is_our_copy;
}

static void note_held(struct scouted_gpu *gpu, int64_t now_ns)
{
    if (!gpu->use.is_held)
        gpu->held_since_ns = now_ns;
    gpu->use.is_held = true;
}

static struct work work_of(struct scouted_gpu *gpu, const struct fdinfo *info, int64_t now_ns)
{
    struct work work = {0};
    for (size_t i = 0; i < info->engine_count; i++) {
        const struct fdinfo_engine *engine = &info->engines[i];
        if (value_known(engine->busy_ns)) {
            work.ns += engine->busy_ns.integer;
            gpu->counts_ns = true;
        } else if (value_known(engine->cycles) && value_known(engine->total_cycles)) {
            work.cycles += engine->cycles.integer;
            gpu->last_mark = (struct clock_mark){engine->total_cycles.integer, now_ns};
        }
    }
    /* The clock starts anew after the GPU has slept. */
    if (!gpu->first_mark.ns || gpu->last_mark.cycles < gpu->first_mark.cycles)
        gpu->first_mark = gpu->last_mark;
    return work;
}

static void add_rise(uint64_t *total, uint64_t *most, uint64_t now)
{
    *total += MAX(now, *most) - *most;
    *most = MAX(now, *most);
}

static void credit(struct scouted_gpu *gpu, uint64_t id, struct work work)
{
    struct scouted_client *found = NULL;
    ARRAY_FOREACH (client, &gpu->clients)
        if (client->id == id)
            found = client;
    if (!found && !(found = array_append(&gpu->clients)))
        return;
    found->id = id;
    found->is_present = true;
    add_rise(&gpu->work.ns, &found->work.ns, work.ns);
    add_rise(&gpu->work.cycles, &found->work.cycles, work.cycles);
}

static struct scouted_gpu *gpu_at(struct scout *scout, const char *address)
{
    for (struct scouted_gpu *gpu = scout->gpus; gpu < scout->gpus + scout->count; gpu++)
        if (gpu_is_at(&gpu->device.gpu, address))
            return gpu;
    return NULL;
}

static void see_descriptor(struct scout *scout, uint32_t pid, const struct node_fd *node,
                           int64_t now_ns)
{
    struct scouted_gpu *gpu = gpu_at(scout, node->address);
    struct fdinfo info;
    bool is_read = gpu ? gpu->is_read : !*node->address;
    bool is_described = is_read && fdinfo_read(&info, scout->processes.proc, pid, node->fd);
    if (!gpu && is_described)
        gpu = gpu_at(scout, info.address);
    if (!gpu)
        return;
    note_held(gpu, now_ns);
    if (is_described && value_known(info.client_id))
        credit(gpu, info.client_id.integer, work_of(gpu, &info, now_ns));
}

static void sum_up(struct scouted_gpu *gpu, int64_t now_ns)
{
    for (size_t i = gpu->clients.count; gpu->is_read && i-- > 0;)
        if (!gpu->clients.items[i].is_present)
            gpu->clients.items[i] = gpu->clients.items[--gpu->clients.count];
    if (gpu->is_read && gpu->use.is_held)
        gpu->due_ns =
            now_ns + MIN((now_ns - gpu->held_since_ns) / PAUSES_PER_AGE, LONGEST_PAUSE_NS);
    uint64_t ticked = gpu->last_mark.cycles - gpu->first_mark.cycles;
    if (gpu->counts_ns)
        gpu->use.busy_ns = value_integer(gpu->work.ns);
    else if (ticked)
        gpu->use.busy_ns = value_rounded((double)gpu->work.cycles / (double)ticked *
                                         (double)(gpu->last_mark.ns - gpu->first_mark.ns));
}

static void look_at_clients(struct scout *scout, int64_t now_ns)
{
    for (struct scouted_gpu *gpu = scout->gpus; gpu < scout->gpus + scout->count; gpu++) {
        /* xe wakes a GPU to describe its client. */
        gpu->is_read = now_ns >= gpu->due_ns && !device_sleeps(&gpu->device);
        ARRAY_FOREACH (client, &gpu->clients)
            client->is_present = false;
    }
    ARRAY_FOREACH (process, &scout->processes.processes)
        for (size_t i = 0; is_command(process) && i < process->node_fds.count; i++)
            see_descriptor(scout, process->pid, &process->node_fds.items[i], now_ns);
    for (size_t i = 0; i < scout->count; i++)
        sum_up(&scout->gpus[i], now_ns);
}

static bool opens_node(const struct process_table *table, uint32_t pid, const char *prefix)
{
    bool opens = false;
    glob_t descriptors = files_matching(path_of("%s/%u/fd/*", table->proc, pid).text);
    for (size_t i = 0; !opens && i < descriptors.gl_pathc; i++) {
        int fd = (int)file_name_number(basename(descriptors.gl_pathv[i]));
        opens = strstr(process_open_file(table, pid, fd).text, prefix) != NULL;
    }
    globfree(&descriptors);
    return opens;
}

static bool command_opens_node(const struct process_table *table, const char *prefix)
{
    ARRAY_FOREACH (process, &table->processes)
        if (is_command(process) && opens_node(table, process->pid, prefix))
            return true;
    return false;
}

/* Its library wakes GPUs as it starts, so it is left alone until the command has done the same. */
static void ask_vendor(struct scout *scout, const struct vendor *vendor, int64_t now_ns)
{
    bool was_searched = false, is_in_use = false;
    for (struct scouted_gpu *gpu = scout->gpus; gpu < scout->gpus + scout->count; gpu++) {
        if (!vendor_drives(vendor, &gpu->device) || now_ns < gpu->vendor_due_ns)
            continue;
        if (!was_searched)
            is_in_use = command_opens_node(&scout->processes, vendor->node_prefix);
        was_searched = true;
        gpu->vendor_due_ns = now_ns + VENDOR_PAUSE_NS;
        if (is_in_use && !device_sleeps(&gpu->device))
            vendor->find_use(&gpu->device, &gpu->vendor_mark, &gpu->use);
    }
}

/* The table would search every young process at each look, which on a busy machine is most of its
 * cost. */
static void leave_strangers(struct process_table *table, int64_t now_ns)
{
    ARRAY_FOREACH (process, &table->processes)
        if (!process->profiled && now_ns - process->born_ns > STRANGER_AGE_NS)
            process->check_due_ns = INT64_MAX;
}

struct scout *scout_open(const device_list *devices)
{
    struct scout *scout = calloc(1, sizeof *scout + devices->count * sizeof *scout->gpus);
    if (!scout)
        return NULL;
    scout->processes = (struct process_table){.proc = "/proc", .own_pid = (uint32_t)getpid()};
    ARRAY_FOREACH (device, devices)
        scout->gpus[scout->count++].device = *device;
    /* Only a process that comes after this is followed closely. */
    process_table_refresh(&scout->processes, clock_now_ns(), &(struct error){0});
    return scout;
}

void scout_look(struct scout *scout, struct gpu_use uses[])
{
    int64_t now_ns = clock_now_ns();
    if (process_table_refresh(&scout->processes, now_ns, &(struct error){0})) {
        leave_strangers(&scout->processes, now_ns);
        look_at_clients(scout, now_ns);
        for (const struct vendor *vendor = vendors; vendor->id; vendor++)
            if (vendor->find_use)
                ask_vendor(scout, vendor, now_ns);
    }
    for (size_t i = 0; i < scout->count; i++)
        uses[i] = scout->gpus[i].use;
}

void scout_close(struct scout *scout)
{
    if (!scout)
        return;
    for (size_t i = 0; i < scout->count; i++)
        array_free(&scout->gpus[i].clients);
    process_table_free(&scout->processes);
    free(scout);
}
