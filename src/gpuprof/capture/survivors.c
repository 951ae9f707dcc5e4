#include "gpuprof/capture/survivors.h"

#include <fnmatch.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "source/monitor/proc_stat.h"

#define WATCH_NS NS_PER_S

enum { PAUSE_MS = 10, GONE_WORKER = -1 };

static const char *const gpu_nodes[] = {"*/dev/dri/*", "*/dev/nvidia*"};

/* As /proc/PID/maps shows the memory through which a program sends its events. */
#define CHANNEL_MAPPING "/memfd:gpuprof-channel"

void survivors_expect(pid_list *strangers)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    family_add_children(strangers, getpid());
}

static bool is_stranger(const pid_list *strangers, pid_t pid)
{
    ARRAY_FOREACH (stranger, strangers)
        if (*stranger == pid)
            return true;
    return false;
}

static pid_list list_survivors(const pid_list *strangers)
{
    pid_list family = {0};
    family_add_children(&family, getpid());
    size_t count = 0;
    ARRAY_FOREACH (pid, &family)
        if (!is_stranger(strangers, *pid))
            family.items[count++] = *pid;
    family.count = count;
    family_add_descendants(&family);
    return family;
}

static bool any_file(const char *pattern, bool (*holds)(const char *path))
{
    glob_t files = files_matching(pattern);
    bool is_found = false;
    for (size_t i = 0; !is_found && i < files.gl_pathc; i++)
        is_found = holds(files.gl_pathv[i]);
    globfree(&files);
    return is_found;
}

static bool leads_to_gpu(const char *link)
{
    char target[PATH_MAX] = "";
    if (readlink(link, target, sizeof target - 1) < 0)
        return false;
    for (size_t i = 0; i < LENGTH(gpu_nodes); i++)
        if (fnmatch(gpu_nodes[i], target, 0) == 0)
            return true;
    return false;
}

static bool sends_events(pid_t pid)
{
    FILE *maps = fopen(path_of("/proc/%d/maps", pid).text, "re");
    if (!maps)
        return false;
    bool sends = false;
    for (char line[PATH_MAX]; !sends && fgets(line, sizeof line, maps);)
        sends = strstr(line, CHANNEL_MAPPING) != NULL;
    fclose(maps);
    return sends;
}

static bool has_measured_work(pid_t pid)
{
    return any_file(path_of("/proc/%d/fd/*", pid).text, leads_to_gpu) || sends_events(pid);
}

static bool tells_of_activity(const char *stat_path)
{
    char text[128];
    const char *name_end = file_read_text(stat_path, text, sizeof text) ? strrchr(text, ')') : NULL;
    return name_end && (strncmp(name_end, ") R", 3) == 0 || strncmp(name_end, ") D", 3) == 0);
}

/* Computing or waiting for a disk, as a program is that loads its libraries or its data. */
static bool is_active(pid_t pid)
{
    return any_file(path_of("/proc/%d/task/*/stat", pid).text, tells_of_activity);
}

static pid_t first_that(const pid_list *family, bool (*holds)(pid_t pid))
{
    ARRAY_FOREACH (pid, family)
        if (holds(*pid))
            return *pid;
    return 0;
}

/* 0 when there is none. */
static pid_t watch_for_worker(const pid_list *strangers, int channel_fd)
{
    int64_t end_ns = clock_now_ns() + WATCH_NS;
    pid_t last_active = 0;
    size_t looks = 0, active_looks = 0;
    do {
        pid_list family = list_survivors(strangers);
        bool are_gone = family.count == 0;
        pid_t worker = first_that(&family, has_measured_work);
        pid_t active = first_that(&family, is_active);
        array_free(&family);
        if (worker)
            return worker;
        /* Work that fits between two looks has still knocked at the channel. */
        if (poll(&(struct pollfd){channel_fd, .events = POLLIN}, 1, are_gone ? 0 : PAUSE_MS) > 0)
            return GONE_WORKER;
        if (are_gone)
            return 0;
        looks++;
        active_looks += active != 0;
        last_active = active ? active : last_active;
    } while (clock_now_ns() < end_ns);
    return 2 * active_looks > looks ? last_active : 0;
}

bool survivors_are_at_work(const pid_list *strangers, int channel_fd, struct warning *warning)
{
    pid_t worker = watch_for_worker(strangers, channel_fd);
    if (!worker)
        return false;
    struct proc_stat status;
    char who[128] = "";
    if (worker != GONE_WORKER && proc_stat_read(&status, "/proc", (uint32_t)worker))
        text_append(who, sizeof who, "%s (pid %d)", status.name, worker);
    *warning = (struct warning){.id = WARN_WORK_OUTLIVED_COMMAND};
    text_append(warning->message, sizeof warning->message,
                "the command returned while %s, which it had started, went on working, so "
                "the figures leave out the rest; have the command wait for it",
                *who ? who : "a process");
    return true;
}
