#include "analysis/usage/processes.h"

/* Of processes that have ended, the busiest are kept by name, and the rest as one. */
enum { ENDED_KEPT = 500 };
#define ENDED_NAME "(ended)"

static void add_memory(struct process_reading *peaks, const struct process_reading *process)
{
    for (size_t i = 0; i < process->region_count; i++) {
        const struct memory_reading *memory = &process->memory[i];
        struct memory_reading *peak =
            region_named(peaks->memory, &peaks->region_count, memory->region);
        if (peak) {
            keep_larger(&peak->total_bytes, memory->total_bytes);
            keep_larger(&peak->resident_bytes, memory->resident_bytes);
        }
    }
}

/* Pid 0 stands for many, and the command's are kept apart from the others. */
static struct process_usage *process_for(struct usage *usage, const struct process_reading *process)
{
    const uint32_t key[] = {process->pid, !process->pid && process->profiled};
    if (!array_reserve(&usage->processes, usage->processes.count + 1))
        return NULL;
    size_t number = key_index_add(&usage->pids, key, sizeof key);
    if (number == KEY_ABSENT)
        return NULL;
    struct process_usage *found = number < usage->processes.count ? &usage->processes.items[number]
                                                                  : array_append(&usage->processes);
    if (found) {
        found->peaks.pid = process->pid;
        found->peaks.profiled |= process->profiled;
        memcpy(found->peaks.name, process->name, sizeof process->name);
        memcpy(found->peaks.user, process->user, sizeof process->user);
        memcpy(found->peaks.container, process->container, sizeof process->container);
    }
    return found;
}

static double most_work(const struct process_usage *process)
{
    double most = 0;
    for (size_t i = 0; i < ENGINES_MAX; i++)
        most = fmax(most, process->busy[i].sum);
    return most;
}

static int most_work_first(const void *left_item, const void *right_item)
{
    const struct process_usage *left = left_item, *right = right_item;
    int order = COMPARE(most_work(right), most_work(left));
    return order ? order : COMPARE(right->last_seen, left->last_seen);
}

static bool keep(struct usage *usage, const struct process_usage *process)
{
    struct process_usage *kept = process_for(usage, &process->peaks);
    if (kept)
        *kept = *process;
    return kept;
}

static bool merge(struct usage *usage, const struct process_usage *process)
{
    struct process_usage *ended = process_for(
        usage, &(struct process_reading){.name = ENDED_NAME, .profiled = process->peaks.profiled});
    for (size_t i = 0; ended && i < ENGINES_MAX; i++) {
        ended->busy[i].sum += process->busy[i].sum;
        ended->busy[i].known_ns = MAX(ended->busy[i].known_ns, process->busy[i].known_ns);
    }
    return ended;
}

static bool merge_ended(struct usage *usage)
{
    __typeof__(usage->processes) all = usage->processes;
    memset(&usage->processes, 0, sizeof usage->processes);
    key_index_free(&usage->pids);
    usage->pids = (struct key_index){0};
    array_sort(&all, most_work_first);
    bool stored = true;
    size_t ended = 0;
    ARRAY_FOREACH (process, &all) {
        bool stays =
            process->peaks.pid && (process->last_seen == usage->readings || ended++ < ENDED_KEPT);
        stored = stored && (stays ? keep : merge)(usage, process);
    }
    array_free(&all);
    return stored;
}

bool usage_add_processes(struct usage *usage, const struct reading *reading,
                         const size_t places[ENGINES_MAX], int64_t ns)
{
    /* A driver that lags may owe more than the reading is long. */
    double owed_percent = fmax(value_as_real(reading->gauges[GAUGE_OVERDUE]), 100);
    ARRAY_FOREACH (process, &reading->processes) {
        struct process_usage *sums = process_for(usage, process);
        if (!sums)
            return false;
        sums->last_seen = usage->readings;
        sums->overdue = process->is_overdue ? sums->overdue + owed_percent * (double)ns : 0;
        for (size_t i = 0; i < reading->engine_count; i++)
            if (places[i] < ENGINES_MAX)
                timed_add_busy(&sums->busy[places[i]], process->busy_percent[i], ns,
                               usage->covered_ns);
        add_memory(&sums->peaks, process);
    }
    return usage->processes.count < 2 * (reading->processes.count + ENDED_KEPT) ||
           merge_ended(usage);
}

static int busiest_first(const void *left_item, const void *right_item)
{
    const struct process_reading *left = left_item, *right = right_item;
    int order = COMPARE(process_busiest(right), process_busiest(left));
    return order ? order : COMPARE(left->pid, right->pid);
}

bool usage_summarise_processes(struct usage *usage)
{
    struct reading *summary = &usage->summary;
    summary->processes.count = 0;
    ARRAY_FOREACH (process, &usage->processes) {
        bool is_known = process->overdue <= OVERDUE_PART_MAX * most_work(process);
        /* Of the whole stretch: before it started and after it ended, a process used nothing. */
        for (size_t i = 0; i < summary->engine_count; i++)
            process->peaks.busy_percent[i] =
                is_known && process->busy[i].known_ns
                    ? value_real(process->busy[i].sum / (double)usage->covered_ns)
                    : value_unknown();
        if (!array_extend(&summary->processes, &process->peaks, 1))
            return false;
    }
    array_sort(&summary->processes, busiest_first);
    return true;
}
