/*
 * The kernel hands out pids in order, and /proc/loadavg ends with the newest. Trying the few that
 * are new costs far less than a listing, which is needed only now and then to forget the dead.
 */
#include "source/monitor/pids.h"

#include <dirent.h>
#include <time.h>

#include "base/clock.h"
#include "base/files.h"

#define LISTING_NS (10 * NS_PER_S)

int pid_compare(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static uint32_t read_newest(const char *proc)
{
    char text[128];
    bool is_read = file_read_text(path_of("%s/loadavg", proc).text, text, sizeof text);
    const char *last = is_read ? strrchr(text, ' ') : NULL;
    return last ? (uint32_t)MAX(file_name_number(last + 1), 0) : 0;
}

static bool list_all(struct pid_census *census, const char *proc, struct error *error)
{
    DIR *folder = opendir(proc);
    if (!folder)
        return fail_measure(error, "cannot list processes in %s: %m; mount it", proc);
    census->pids.count = 0;
    census->has_changed = true;
    bool stored = true;
    for (const struct dirent *entry; stored && (entry = readdir(folder));) {
        long number = file_name_number(entry->d_name);
        uint32_t pid = (uint32_t)number;
        if (number > 0)
            stored = array_extend(&census->pids, &pid, 1);
    }
    closedir(folder);
    return stored || fail_no_memory(error);
}

static bool add_new(struct pid_census *census, uint32_t after, struct error *error)
{
    size_t known = census->pids.count;
    for (uint32_t pid = after + 1; pid <= census->newest; pid++) {
        clockid_t clock;
        /* Threads draw from the same numbers, but only a process has such a clock. */
        if (clock_getcpuclockid((pid_t)pid, &clock) == 0 &&
            !bsearch(&pid, census->pids.items, known, sizeof pid, pid_compare) &&
            !array_extend(&census->pids, &pid, 1))
            return fail_no_memory(error);
    }
    census->has_changed = census->pids.count > known;
    return true;
}

bool pid_census_update(struct pid_census *census, const char *proc, int64_t now_ns,
                       struct error *error)
{
    /* Each pid is tried twice, since the first try may come in the midst of its fork. */
    uint32_t after = census->newest_before;
    census->newest_before = census->newest;
    census->newest = read_newest(proc);
    bool are_few =
        after > 0 && census->newest >= after && census->newest - after < census->pids.count;
    bool lists = !are_few || now_ns - census->listed_ns >= LISTING_NS;
    if (lists)
        census->listed_ns = now_ns;
    if (!(lists ? list_all(census, proc, error) : add_new(census, after, error)))
        return false;
    if (census->has_changed)
        array_sort(&census->pids, pid_compare);
    return true;
}
