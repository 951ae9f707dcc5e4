/*
 * Reading every descriptor of every process costs far more than all else that the monitor does.
 * So only young processes and our own descendants are searched at each refresh, and the rest by a
 * sweep with a fixed allowance. A process that has used no CPU time cannot have opened anything,
 * and asking for that time is one cheap system call. When somebody is known to have opened the GPU,
 * all are searched, but a program that does so all the time must not make that the rule.
 */
#include "source/monitor/processes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "source/monitor/proc_stat.h"

#define YOUTH_NS (3 * NS_PER_S)
#define ADULTHOOD_NS (60 * NS_PER_S)
#define SWEEP_NS (4 * NS_PER_S)
#define BETWEEN_FULL_SEARCHES_NS (500 * NS_PER_MS)

/* The kernel gives the machine's own this fixed number. */
#define FIRST_PID_NAMESPACE "pid:[4026531836]"

/* Costs are counted in descriptors looked at. */
enum { SWEEP_COST_PER_S = 200, SEARCH_COST = 5 };
/* Between youth and adulthood, the pause between searches is this part of its age. */
enum { PAUSES_PER_AGE = 8 };

/* Unlike stat(), this cannot hang on another process's file on a dead network share. */
static struct path link_target(int folder, const char *link)
{
    struct path target = {""};
    return readlinkat(folder, link, target.text, sizeof target.text - 1) > 0 ? target
                                                                             : (struct path){""};
}

struct path process_open_file(const struct process_table *table, uint32_t pid, int fd)
{
    return link_target(AT_FDCWD, path_of("%s/%u/fd/%d", table->proc, pid, fd).text);
}

const struct identity *process_identity(const struct process_table *table, struct process *process)
{
    if (!process->identity && (process->identity = malloc(sizeof *process->identity)))
        *process->identity = identity_read(table->proc, process->pid);
    return process->identity;
}

static void forget_identity(struct process *process)
{
    free(process->identity);
    process->identity = NULL;
}

static void free_process(struct process *process)
{
    forget_identity(process);
    array_free(&process->node_fds);
}

/* A daemon that we have adopted is a forked child of ours too, but a copy of another program. */
static bool is_our_copy(const struct process_table *table, const struct proc_stat *stat)
{
    struct proc_stat own;
    return stat->parent == table->own_pid && stat->is_forked_copy &&
           proc_stat_read(&own, table->proc, table->own_pid) && strcmp(own.name, stat->name) == 0;
}

/* False when it is gone. */
static bool describe(const struct process_table *table, struct process *process)
{
    struct proc_stat stat;
    if (!proc_stat_read(&stat, table->proc, process->pid))
        return false;
    if (process->start_ticks != stat.start_ticks || strcmp(process->name, stat.name) != 0)
        forget_identity(process);
    TEXT_SET(process->name, stat.name);
    if (process->start_ticks != stat.start_ticks)
        process->profiled = false;
    process->start_ticks = stat.start_ticks;
    process->parent = stat.parent;
    process->is_our_copy = is_our_copy(table, &stat);
    return true;
}

/* fdinfo names the GPU too, but may wake it. A container may give a node any name. */
static bool add_node(struct process *process, int folder, const char *link, int fd)
{
    struct node_fd node = {.fd = fd};
    struct stat status;
    if (fstatat(folder, link, &status, 0) == 0 && S_ISCHR(status.st_mode)) {
        struct path device =
            path_of("/sys/dev/char/%u:%u/device", major(status.st_rdev), minor(status.st_rdev));
        TEXT_SET(node.address, link_name(device.text).text);
    }
    return array_extend(&process->node_fds, &node, 1);
}

static bool find_nodes(struct process_table *table, struct process *process, double *cost)
{
    DIR *folder = opendir(path_of("%s/%u/fd", table->proc, process->pid).text);
    if (!folder) {
        table->some_are_hidden |= errno == EACCES;
        return true;
    }
    bool stored = true;
    for (const struct dirent *entry; stored && (entry = readdir(folder)); (*cost)++) {
        int fd = (int)file_name_number(entry->d_name);
        /* The path of a process in a chroot has more in front. */
        if (fd >= 0 && strstr(link_target(dirfd(folder), entry->d_name).text, "/dev/dri/"))
            stored = add_node(process, dirfd(folder), entry->d_name, fd);
    }
    closedir(folder);
    return stored;
}

static bool search(struct process_table *table, struct process *process, double *cost)
{
    *cost += SEARCH_COST;
    process->node_fds.count = 0;
    if (!find_nodes(table, process, cost))
        return false;
    /* Only a client is ever shown, and only a newcomer can be a link between a client and us. */
    if ((process->node_fds.count || process->born_ns) && !describe(table, process))
        process->node_fds.count = 0;
    return true;
}

static bool has_run(struct process *process)
{
    struct timespec used;
    if (!process->has_clock || clock_gettime(process->cpu_clock, &used) != 0)
        return true;
    int64_t before_ns = process->cpu_ns;
    process->cpu_ns = used.tv_sec * NS_PER_S + used.tv_nsec;
    return process->cpu_ns != before_ns;
}

/* Adds to `cost`. False when memory runs out. */
static bool check(struct process_table *table, struct process *process, double *cost)
{
    if (process->checked_at == table->refreshes)
        return true;
    process->nodes_are_fresh = table->refreshes > 1 && process->checked_at == table->refreshes - 1;
    process->checked_at = table->refreshes;
    return !has_run(process) || search(table, process, cost);
}

static struct process newcomer(const struct process_table *table, uint32_t pid, int64_t now_ns)
{
    struct process process = {
        .pid = pid,
        .born_ns = table->refreshes > 1 ? now_ns : 0,
        .checked_at = table->refreshes - 1,
        .cpu_ns = -1,
    };
    process.has_clock = clock_getcpuclockid((pid_t)pid, &process.cpu_clock) == 0;
    return process;
}

static bool follow_census(struct process_table *table, int64_t now_ns)
{
    process_list before = table->processes, after = table->spare;
    if (!array_reserve(&after, table->census.pids.count))
        return false;
    after.count = 0;
    size_t old = 0;
    ARRAY_FOREACH (pid, &table->census.pids) {
        if (*pid == table->own_pid)
            continue;
        for (; old < before.count && before.items[old].pid < *pid; old++)
            free_process(&before.items[old]);
        bool is_known = old < before.count && before.items[old].pid == *pid;
        after.items[after.count++] = is_known ? before.items[old++] : newcomer(table, *pid, now_ns);
    }
    for (; old < before.count; old++)
        free_process(&before.items[old]);
    table->processes = after;
    table->spare = before;
    return true;
}

/* A program may take a while to open the GPU, so a new one is searched often, then ever less. */
static bool is_due(struct process *process, int64_t now_ns)
{
    if (now_ns < process->check_due_ns)
        return process->profiled;
    int64_t age_ns = now_ns - process->born_ns;
    if (!process->born_ns || age_ns > ADULTHOOD_NS)
        process->check_due_ns = INT64_MAX;
    else if (age_ns > YOUTH_NS)
        process->check_due_ns = now_ns + age_ns / PAUSES_PER_AGE;
    return true;
}

static bool descends_from_us(const struct process_table *table, const struct process *process)
{
    _Static_assert(offsetof(struct process, pid) == 0, "processes are compared as pids");
    for (size_t depth = 0; process && depth < ANCESTORS_MAX; depth++) {
        if (process->profiled || process->parent == table->own_pid)
            return true;
        process = bsearch(&process->parent, table->processes.items, table->processes.count,
                          sizeof *process, pid_compare);
    }
    return false;
}

static bool sweep(struct process_table *table, int64_t elapsed_ns)
{
    size_t count = table->processes.count;
    double allowance = (double)elapsed_ns / NS_PER_S * SWEEP_COST_PER_S;
    double visits = (double)count * MIN((double)elapsed_ns / SWEEP_NS, 1);
    /* A process with very many descriptors leaves a debt that later sweeps pay off. */
    table->sweep_credit = MIN(table->sweep_credit, 0) + allowance;
    double cost = 0;
    for (size_t i = 0; (double)i < visits && cost < table->sweep_credit; i++) {
        if (++table->sweep_next >= count)
            table->sweep_next = 0;
        if (!check(table, &table->processes.items[table->sweep_next], &cost))
            return false;
    }
    table->sweep_credit -= cost;
    return true;
}

static bool is_in_container(const char *proc)
{
    struct path namespace = link_target(AT_FDCWD, path_of("%s/self/ns/pid", proc).text);
    return *namespace.text && strcmp(namespace.text, FIRST_PID_NAMESPACE) != 0;
}

bool process_table_refresh(struct process_table *table, int64_t now_ns, struct error *error)
{
    if (!table->refreshes)
        table->is_in_container = is_in_container(table->proc);
    int64_t elapsed_ns = table->refreshes++ ? now_ns - table->refreshed_ns : 0;
    table->refreshed_ns = now_ns;
    if (!pid_census_update(&table->census, table->proc, now_ns, error))
        return false;
    /* A /proc mounted with hidepid refuses nothing: it leaves others' processes out, init too. */
    table->some_are_hidden |= table->census.pids.count == 0 || table->census.pids.items[0] != 1;
    if (table->census.has_changed && !follow_census(table, now_ns))
        return fail_no_memory(error);

    bool searches_all = table->node_was_opened && now_ns >= table->full_search_due_ns;
    if (searches_all) {
        table->node_was_opened = false;
        table->full_search_due_ns = now_ns + BETWEEN_FULL_SEARCHES_NS;
    }
    double cost = 0;
    ARRAY_FOREACH (process, &table->processes) {
        process->nodes_are_fresh = false;
        if ((is_due(process, now_ns) || searches_all) && !check(table, process, &cost))
            return fail_no_memory(error);
    }
    if (!sweep(table, elapsed_ns))
        return fail_no_memory(error);
    ARRAY_FOREACH (process, &table->processes)
        if (process->checked_at == table->refreshes)
            process->profiled = descends_from_us(table, process);
    return true;
}

void process_table_free(struct process_table *table)
{
    ARRAY_FOREACH (process, &table->processes)
        free_process(process);
    array_free(&table->processes);
    array_free(&table->spare);
    array_free(&table->census.pids);
}
