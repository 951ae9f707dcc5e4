#include "probe/regions/perf_events.h"

#include <errno.h>
#include <glob.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe/channel/channel.h"

static const struct cpu_event core_clock = {.type = PERF_TYPE_SOFTWARE,
                                            .config = PERF_COUNT_SW_TASK_CLOCK};

enum { ANY_CORE = -1 };

enum refusal { LACKING, FORBIDDEN, NO_DESCRIPTORS, REFUSAL_COUNT };

static const struct {
    enum warning_id id;
    const char *cause;
} refusals[REFUSAL_COUNT] = {
    [LACKING] = {WARN_CPU_EVENT_LACKING, "this CPU, or this virtual machine, has no such event"},
    [FORBIDDEN] = {WARN_CPU_EVENT_FORBIDDEN,
                   "this user may not count that; lower kernel.perf_event_paranoid (to 2 for most "
                   "events, to 1 for migrations)"},
    [NO_DESCRIPTORS] = {WARN_CPU_EVENT_NO_DESCRIPTORS,
                        "counting takes a descriptor for each event, thread and core, and half of "
                        "the limit is left to the program; raise ulimit -n"},
};

/* A hybrid CPU has a PMU for each kind of core, and an event counts on one kind alone. */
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

/* Gives what perf_event_attr.config must be for each PMU that has to count, and their number. */
static size_t configs_by_kind(const struct cpu_event *event, uint64_t configs[CORE_KINDS_MAX])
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

/* -1, with errno set. */
static int open_event(const struct cpu_event *event, uint64_t config, int core)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = event->type,
        .config = config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = event->means == CPU_EVENT_USER,
        .exclude_hv = true,
    };
    errno = ENOENT;
    if (event->exists && !event->exists())
        return -1;
    int fd = (int)syscall(SYS_perf_event_open, &attributes, 0, core, -1, PERF_FLAG_FD_CLOEXEC);
    struct rlimit limit;
    if (fd < 0 || getrlimit(RLIMIT_NOFILE, &limit) != 0 || (rlim_t)fd < limit.rlim_cur / 2)
        return fd;
    close(fd);
    errno = EMFILE;
    return -1;
}

static enum refusal refusal_of(int number)
{
    if (number == EACCES || number == EPERM)
        return FORBIDDEN;
    return number == EMFILE || number == ENFILE ? NO_DESCRIPTORS : LACKING;
}

static void warn_of_refusals(bool refused[REFUSAL_COUNT][EVENTS_PER_CORE])
{
    for (enum refusal refusal = 0; refusal < REFUSAL_COUNT; refusal++) {
        char names[CPU_EVENT_COUNT * 24] = "", *end = names;
        for (size_t i = 0; i < CPU_EVENT_COUNT; i++)
            if (refused[refusal][i])
                end = stpcpy(stpcpy(end, end > names ? ", " : ""), cpu_events[i].name);
        if (end > names)
            channel_warn(refusals[refusal].id, "%s cannot be counted: %s", names,
                         refusals[refusal].cause);
    }
}

static void close_fds(struct event_fds *fds)
{
    while (fds->count > 0)
        close(fds->items[--fds->count]);
}

/* 0, or an errno. One core is of one kind. A thread that may go anywhere needs every kind. */
static int open_on_each_kind(struct event_fds *fds, const struct cpu_event *event, int core)
{
    uint64_t configs[CORE_KINDS_MAX];
    size_t kinds = configs_by_kind(event, configs);
    int failure = 0;
    for (size_t kind = 0; kind < kinds; kind++) {
        int fd = open_event(event, configs[kind], core);
        if (fd >= 0)
            fds->items[fds->count++] = fd;
        else if (!failure || failure == ENOENT)
            failure = errno;
    }
    if (fds->count >= (core == ANY_CORE ? kinds : 1))
        return 0;
    close_fds(fds);
    return failure;
}

static void open_on_each_core(struct perf_events *events, size_t index,
                              bool refused[REFUSAL_COUNT][EVENTS_PER_CORE])
{
    const struct cpu_event *event = index == CORE_CLOCK ? &core_clock : &cpu_events[index];
    for (size_t core = 0; core < events->cores; core++) {
        struct event_fds *fds = &events->fds[core][index];
        int failure = open_on_each_kind(fds, event, events->by_core ? (int)core : ANY_CORE);
        /* ENODEV is a core that is offline, where the thread will not run. */
        if (failure && failure != ENODEV)
            refused[refusal_of(failure)][index] = true;
        if (fds->count && events->witness_fd < 0 &&
            ioctl(fds->items[0], PERF_EVENT_IOC_ID, &events->witness_id) == 0)
            events->witness_fd = fds->items[0];
    }
}

bool perf_events_open(struct perf_events *events, const bool chosen[CPU_EVENT_COUNT], size_t cores,
                      bool by_core)
{
    *events = (struct perf_events){cores, by_core, calloc(cores, sizeof *events->fds), -1, 0};
    if (!events->fds)
        return false;
    bool refused[REFUSAL_COUNT][EVENTS_PER_CORE] = {0};
    /* The clocks first: without its clock, a core cannot be told from one that was never used. */
    if (by_core)
        open_on_each_core(events, CORE_CLOCK, refused);
    for (size_t i = 0; i < CPU_EVENT_COUNT; i++)
        if (chosen[i] && cpu_events[i].means != CPU_EVENT_SWITCHES)
            open_on_each_core(events, i, refused);
    warn_of_refusals(refused);
    return true;
}

/* A program that closes every descriptor may since have opened files of its own in their place. */
static void forget_if_closed(struct perf_events *events)
{
    uint64_t id;
    if (events->witness_fd < 0 ||
        (ioctl(events->witness_fd, PERF_EVENT_IOC_ID, &id) == 0 && id == events->witness_id))
        return;
    channel_warn(
        WARN_CPU_EVENTS_CLOSED,
        "the program closed the descriptors of the CPU counters, so they are unknown from then on");
    memset(events->fds, 0, events->cores * sizeof *events->fds);
    events->witness_fd = -1;
}

/*
 * The kinds of core take turns, so their counts and running times add up. The first is read nearest
 * to the region, so that its enabled time lies within that of the others.
 */
static struct event_reading read_event(const struct event_fds *fds, bool is_end)
{
    const long size = offsetof(struct event_reading, is_valid);
    struct event_reading sum = {.is_valid = fds->count > 0};
    for (size_t step = 0; step < fds->count; step++) {
        size_t i = is_end ? step : fds->count - 1 - step;
        struct event_reading one = {0};
        /* Not read(), which is a point where the thread could be cancelled. */
        sum.is_valid &= syscall(SYS_read, fds->items[i], &one, size) == size;
        sum.count += one.count;
        sum.running_ns += one.running_ns;
        if (i == 0)
            sum.enabled_ns = one.enabled_ns;
    }
    return sum;
}

void perf_events_read(struct perf_events *events, struct event_reading (*readings)[EVENTS_PER_CORE],
                      bool is_end)
{
    forget_if_closed(events);
    for (size_t step = 0; step < EVENTS_PER_CORE; step++) {
        size_t i = is_end ? CORE_CLOCK - step : step;
        for (size_t core = 0; core < events->cores; core++)
            readings[core][i] = read_event(&events->fds[core][i], is_end);
    }
}

void perf_events_close(struct perf_events *events)
{
    forget_if_closed(events);
    for (size_t core = 0; events->fds && core < events->cores; core++)
        for (size_t i = 0; i < EVENTS_PER_CORE; i++)
            close_fds(&events->fds[core][i]);
    free(events->fds);
}
