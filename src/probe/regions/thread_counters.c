#include "probe/regions/thread_counters.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "probe/channel/channel.h"
#include "probe/regions/perf_events.h"

enum { NO_CORE = -1 };

struct counter_snapshot {
    int core;
    bool is_pinned;
    uint64_t switches;
    struct event_reading readings[][EVENTS_PER_CORE];
};

struct thread_counters {
    struct perf_events events;
    struct span_counter labels[CPU_EVENT_COUNT]; /* each event's name and unit */
    struct counter_snapshot *end;
    struct span_stay *stays;
    struct span_counter counted[];
};

/* What the recorder asked for. */
static struct {
    bool chosen[CPU_EVENT_COUNT];
    bool is_any, by_core;
    size_t cores;
} request;

__attribute__((constructor(101))) static void read_request(void)
{
    const char *groups = secure_getenv(CPU_GROUPS_VARIABLE);
    const char *by_core = secure_getenv(CPU_PER_CORE_VARIABLE);
    request.is_any = groups && *groups;
    if (!request.is_any)
        return;
    cpu_events_choose(groups, request.chosen);
    request.by_core = by_core && *by_core;
    request.cores = request.by_core ? (size_t)get_nprocs_conf() : 1;
}

bool thread_counters_wanted(void)
{
    return request.is_any;
}

static struct counter_snapshot *new_snapshot(void)
{
    size_t size = sizeof(struct counter_snapshot) +
                  request.cores * sizeof(struct event_reading[EVENTS_PER_CORE]);
    struct counter_snapshot *snapshot = malloc(size);
    /* Touched now, so that its page faults are not counted as the region's. */
    if (snapshot)
        explicit_bzero(snapshot, size);
    return snapshot;
}

static struct thread_counters *open_counters(void)
{
    struct thread_counters *counters =
        calloc(1, sizeof *counters + (request.cores + 1) * sizeof counters->labels);
    if (!counters)
        return NULL;
    for (size_t i = 0; i < CPU_EVENT_COUNT; i++)
        if (request.chosen[i])
            counters->labels[i] = (struct span_counter){.name = channel_name(cpu_events[i].name),
                                                        .unit = channel_name(cpu_events[i].unit)};
    if (perf_events_open(&counters->events, request.chosen, request.cores, request.by_core) &&
        (counters->end = new_snapshot()) &&
        (counters->stays = calloc(request.cores, sizeof *counters->stays)))
        return counters;
    thread_counters_close(counters);
    return NULL;
}

static void read_scheduling(struct counter_snapshot *snapshot)
{
    cpu_set_t allowed;
    struct rusage usage = {0};
    snapshot->is_pinned =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) == 1;
    snapshot->core = sched_getcpu();
    getrusage(RUSAGE_THREAD, &usage);
    snapshot->switches = (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
}

void thread_counters_begin(struct thread_counters **counters, struct counter_snapshot **start)
{
    if (!*counters)
        *counters = open_counters();
    if (!*start)
        *start = new_snapshot();
    if (!*counters || !*start)
        return;
    read_scheduling(*start);
    perf_events_read(&(*counters)->events, (*start)->readings, false);
}

static struct span_counter on_core(struct span_counter counter, int core)
{
    counter.has_core = core != NO_CORE;
    counter.core = counter.has_core ? (uint32_t)core : 0;
    return counter;
}

/* Adds the perf events of one row of readings at `next`, and returns the place after them. */
static struct span_counter *add_events(const struct thread_counters *counters,
                                       const struct event_reading *from,
                                       const struct event_reading *to, int core,
                                       struct span_counter *next)
{
    for (size_t i = 0; i < CPU_EVENT_COUNT; i++) {
        if (!request.chosen[i] || cpu_events[i].means == CPU_EVENT_SWITCHES)
            continue;
        uint64_t due_ns = request.by_core ? to[CORE_CLOCK].running_ns - from[CORE_CLOCK].running_ns
                                          : to[i].enabled_ns - from[i].enabled_ns;
        *next = on_core(counters->labels[i], core);
        event_difference(next++, &from[i], &to[i], due_ns);
    }
    return next;
}

static size_t add_stay(struct thread_counters *counters, const struct counter_snapshot *start,
                       int core, size_t count)
{
    if (core < 0 || (size_t)core >= request.cores)
        return count;
    const struct event_reading *from = &start->readings[core][CORE_CLOCK],
                               *to = &counters->end->readings[core][CORE_CLOCK];
    if (!from->is_valid || !to->is_valid || to->running_ns == from->running_ns)
        return count;
    counters->stays[count] = (struct span_stay){(uint32_t)core, to->running_ns - from->running_ns};
    return count + 1;
}

/* Of their order, only the first and the last are known. */
static size_t find_stays(struct thread_counters *counters, const struct counter_snapshot *start)
{
    int first = start->core, last = counters->end->core;
    size_t count = add_stay(counters, start, first, 0);
    for (int core = 0; (size_t)core < request.cores; core++)
        if (core != first && core != last)
            count = add_stay(counters, start, core, count);
    return last == first ? count : add_stay(counters, start, last, count);
}

void thread_counters_end(struct thread_counters *counters, const struct counter_snapshot *start,
                         struct span *span)
{
    static const struct event_reading unread[EVENTS_PER_CORE];
    struct counter_snapshot *end = counters->end;
    perf_events_read(&counters->events, end->readings, true);
    read_scheduling(end);

    struct span_counter *next = counters->counted;
    bool has_stayed = start->is_pinned && end->is_pinned && start->core == end->core;
    int only_core = has_stayed ? end->core : NO_CORE;
    size_t visited = request.by_core ? find_stays(counters, start) : 0;
    for (size_t i = 0; i < visited; i++) {
        int core = (int)counters->stays[i].core;
        only_core = i == 0 ? core : NO_CORE;
        next = add_events(counters, start->readings[core], end->readings[core], core, next);
    }
    if (!request.by_core)
        next = add_events(counters, start->readings[0], end->readings[0], only_core, next);
    else if (!visited)
        next = add_events(counters, unread, unread, only_core, next);
    for (size_t i = 0; i < CPU_EVENT_COUNT; i++) {
        if (!request.chosen[i] || cpu_events[i].means != CPU_EVENT_SWITCHES)
            continue;
        *next = on_core(counters->labels[i], only_core);
        next++->value = value_integer(end->switches - start->switches);
    }
    span->counters = counters->counted;
    span->counter_count = (size_t)(next - counters->counted);
    span->stays = counters->stays;
    span->stay_count = visited > 1 ? visited : 0;
}

void thread_counters_close(struct thread_counters *counters)
{
    if (!counters)
        return;
    perf_events_close(&counters->events);
    free(counters->end);
    free(counters->stays);
    free(counters);
}
