/*
 * Reading every descriptor of every process costs far more than all else that the monitor does.
 * So only young processes and our own descendants are searched at each refresh, and the rest by a
 * sweep with a fixed allowance. A process that has used no CPU time cannot have opened anything,
 * and asking for that time is one cheap system call.
 */
#include "source/monitor/processes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

#define YOUTH_NS (3 * NS_PER_S)
#define LISTING_NS (5 * NS_PER_S)
#define SWEEP_NS (2 * NS_PER_S)

/* Costs are counted in descriptors looked at. */
enum { SWEEP_COST_PER_S = 1000, SEARCH_COST = 8 };

/* Of /proc/PID/stat, as proc(5) numbers them. */
enum { STAT_STATE = 3, STAT_PARENT = 4, STAT_FLAGS = 9, STAT_START = 22 };
enum { FLAG_FORKED_NO_EXEC = 0x40, FLAG_KERNEL_THREAD = 0x200000 };
enum { ANCESTORS_MAX = 64 };

/* -1 for a name that is not a number. */
static long entry_number(const struct dirent *entry)
{
    char *end;
    long number = strtol(entry->d_name, &end, 10);
    return *end == '\0' && number <= INT32_MAX ? number : -1;
}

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

/* False for what has no descriptors: a process that is gone, or a kernel thread. */
static bool describe(const struct process_table *table, struct process *process)
{
    char text[1024];
    if (!file_read_text(path_of("%s/%u/stat", table->proc, process->pid).text, text, sizeof text))
        return false;
    /* The name may hold anything, brackets too. */
    char *open = strchr(text, '('), *close = strrchr(text, ')');
    if (!open || !close || close < open)
        return false;
    text_clean(process->name, sizeof process->name, open + 1, (size_t)(close - open - 1));

    uint64_t fields[STAT_START + 1] = {0};
    char *rest = close + 1;
    for (size_t i = STAT_STATE - 1; i < LENGTH(fields) && rest; i++)
        fields[i] = strtoull(strsep(&rest, " "), NULL, 10);
    if (process->start_ticks != fields[STAT_START])
        process->profiled = false;
    process->start_ticks = fields[STAT_START];
    process->parent = (uint32_t)fields[STAT_PARENT];
    process->is_our_copy =
        process->parent == table->own_pid && (fields[STAT_FLAGS] & FLAG_FORKED_NO_EXEC);
    return !(fields[STAT_FLAGS] & FLAG_KERNEL_THREAD);
}

static bool search(struct process_table *table, struct process *process, double *cost)
{
    *cost += SEARCH_COST;
    process->node_fds.count = 0;
    if (!describe(table, process))
        return true;
    DIR *folder = opendir(path_of("%s/%u/fd", table->proc, process->pid).text);
    if (!folder) {
        table->some_are_hidden |= errno == EACCES;
        return true;
    }
    bool stored = true;
    for (const struct dirent *entry; stored && (entry = readdir(folder)); (*cost)++) {
        int fd = (int)entry_number(entry);
        /* The path of a process in a chroot has more in front. */
        if (fd >= 0 && strstr(link_target(dirfd(folder), entry->d_name).text, "/dev/dri/"))
            stored = array_extend(&process->node_fds, &fd, 1);
    }
    closedir(folder);
    return stored;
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

static int compare_pids(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static bool list_pids(struct process_table *table, struct error *error)
{
    DIR *folder = opendir(table->proc);
    if (!folder)
        return fail_measure(error, "cannot list processes in %s: %s; mount it", table->proc,
                            strerror(errno));
    table->pids.count = 0;
    bool stored = true;
    for (const struct dirent *entry; stored && (entry = readdir(folder));) {
        long number = entry_number(entry);
        uint32_t pid = (uint32_t)number;
        if (number > 0 && pid != table->own_pid)
            stored = array_extend(&table->pids, &pid, 1);
    }
    closedir(folder);
    array_sort(&table->pids, compare_pids);
    return stored || fail_no_memory(error);
}

static struct process newcomer(const struct process_table *table, uint32_t pid, int64_t now_ns)
{
    struct process process = {
        .pid = pid,
        .young_until_ns = table->refreshes > 1 ? now_ns + YOUTH_NS : now_ns,
        .checked_at = table->refreshes - 1,
        .cpu_ns = -1,
    };
    process.has_clock = clock_getcpuclockid((pid_t)pid, &process.cpu_clock) == 0;
    return process;
}

static bool relist(struct process_table *table, int64_t now_ns, struct error *error)
{
    if (!list_pids(table, error))
        return false;
    process_list before = table->processes, after = table->spare;
    if (!array_reserve(&after, table->pids.count))
        return fail_no_memory(error);
    after.count = 0;
    size_t old = 0;
    ARRAY_FOREACH (pid, &table->pids) {
        for (; old < before.count && before.items[old].pid < *pid; old++)
            array_free(&before.items[old].node_fds);
        bool is_known = old < before.count && before.items[old].pid == *pid;
        after.items[after.count++] = is_known ? before.items[old++] : newcomer(table, *pid, now_ns);
    }
    for (; old < before.count; old++)
        array_free(&before.items[old].node_fds);
    table->processes = after;
    table->spare = before;
    table->listed_ns = now_ns;
    return true;
}

/* The last field of loadavg is the newest pid: while it stands still, no process was made. */
static bool may_have_newcomers(struct process_table *table)
{
    char text[128];
    bool is_read = file_read_text(path_of("%s/loadavg", table->proc).text, text, sizeof text);
    const char *last = is_read ? strrchr(text, ' ') : NULL;
    uint32_t before = table->newest_pid;
    table->newest_pid = last ? (uint32_t)strtoul(last, NULL, 10) : 0;
    return table->newest_pid == 0 || table->newest_pid != before;
}

static bool descends_from_us(const struct process_table *table, const struct process *process)
{
    _Static_assert(offsetof(struct process, pid) == 0, "processes are compared as pids");
    for (size_t depth = 0; process && depth < ANCESTORS_MAX; depth++) {
        if (process->profiled || process->parent == table->own_pid)
            return true;
        process = bsearch(&process->parent, table->processes.items, table->processes.count,
                          sizeof *process, compare_pids);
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
        table->sweep_next = (table->sweep_next + 1) % count;
        if (!check(table, &table->processes.items[table->sweep_next], &cost))
            return false;
    }
    table->sweep_credit -= cost;
    return true;
}

bool process_table_refresh(struct process_table *table, int64_t now_ns, struct error *error)
{
    int64_t elapsed_ns = table->refreshes++ ? now_ns - table->refreshed_ns : 0;
    table->refreshed_ns = now_ns;
    if ((may_have_newcomers(table) || now_ns - table->listed_ns >= LISTING_NS) &&
        !relist(table, now_ns, error))
        return false;

    double cost = 0;
    ARRAY_FOREACH (process, &table->processes) {
        process->nodes_are_fresh = false;
        if ((process->profiled || now_ns <= process->young_until_ns) &&
            !check(table, process, &cost))
            return fail_no_memory(error);
    }
    if (!sweep(table, elapsed_ns))
        return fail_no_memory(error);
    ARRAY_FOREACH (process, &table->processes)
        if (now_ns <= process->young_until_ns || process->node_fds.count)
            process->profiled = descends_from_us(table, process);
    return true;
}

void process_table_free(struct process_table *table)
{
    ARRAY_FOREACH (process, &table->processes)
        array_free(&process->node_fds);
    array_free(&table->processes);
    array_free(&table->spare);
    array_free(&table->pids);
}
