#include "analysis/usage/usage.h"

#include "base/text.h"

static bool is_energy(enum gauge gauge)
{
    return gauge == GAUGE_GPU_ENERGY || gauge == GAUGE_PACKAGE_ENERGY;
}

static void add_timed(struct timed_sum *timed, struct value value, double weight, int64_t ns)
{
    if (!value_known(value))
        return;
    timed->sum += value_as_real(value) * weight;
    timed->known_ns += ns;
}

/* Readings may list their engines differently. ENGINES_MAX when there is no room for this one. */
static size_t engine_place(struct reading *summary, const struct engine_reading *engine)
{
    size_t place = 0;
    while (place < summary->engine_count && strcmp(summary->engines[place].name, engine->name) != 0)
        place++;
    if (place < ENGINES_MAX) {
        summary->engines[place] = *engine;
        summary->engine_count = MAX(summary->engine_count, place + 1);
    }
    return place;
}

static void keep_larger(struct value *peak, struct value value)
{
    if (!value_known(*peak) || value_as_real(value) > value_as_real(*peak))
        *peak = value;
}

static void add_memory(struct process_reading *peaks, const struct memory_reading *memory)
{
    struct memory_reading *peak = region_named(peaks->memory, &peaks->region_count, memory->region);
    if (peak) {
        keep_larger(&peak->total_bytes, memory->total_bytes);
        keep_larger(&peak->resident_bytes, memory->resident_bytes);
    }
}

static struct process_usage *process_for(struct usage *usage, const struct process_reading *process)
{
    if (!array_reserve(&usage->processes, usage->processes.count + 1))
        return NULL;
    size_t number = key_index_add(&usage->pids, &process->pid, sizeof process->pid);
    if (number == KEY_ABSENT)
        return NULL;
    struct process_usage *found = number < usage->processes.count ? &usage->processes.items[number]
                                                                  : array_append(&usage->processes);
    if (found) {
        found->peaks.pid = process->pid;
        found->peaks.profiled |= process->profiled;
        memcpy(found->peaks.name, process->name, sizeof process->name);
    }
    return found;
}

static bool add_engines(struct usage *usage, const struct reading *reading, int64_t ns)
{
    size_t places[ENGINES_MAX] = {0};
    for (size_t i = 0; i < reading->engine_count; i++) {
        places[i] = engine_place(&usage->summary, &reading->engines[i]);
        if (places[i] < ENGINES_MAX)
            add_timed(&usage->engine_busy[places[i]], reading->engines[i].busy_percent, (double)ns,
                      ns);
    }
    ARRAY_FOREACH (process, &reading->processes) {
        struct process_usage *sums = process_for(usage, process);
        if (!sums)
            return false;
        for (size_t i = 0; i < reading->engine_count; i++)
            if (places[i] < ENGINES_MAX)
                add_timed(&sums->busy[places[i]], process->busy_percent[i], (double)ns, ns);
        for (size_t i = 0; i < process->region_count; i++)
            add_memory(&sums->peaks, &process->memory[i]);
    }
    return true;
}

bool usage_add(struct usage *usage, const struct reading *reading, int64_t from_ns, int64_t to_ns,
               struct error *error)
{
    int64_t ns = MIN(reading->end_ns, to_ns) - MAX(reading->start_ns, from_ns);
    if (ns <= 0)
        return true;
    usage->readings++;
    usage->covered_ns += ns;
    double share = (double)ns / (double)(reading->end_ns - reading->start_ns);
    for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
        add_timed(&usage->gauges[gauge], reading->gauges[gauge],
                  is_energy(gauge) ? share : (double)ns, ns);
    reading_add_throttle_reasons(&usage->summary, reading->throttle_reasons);
    return add_engines(usage, reading, ns) || fail_no_memory(error);
}

static int busiest_first(const void *left_item, const void *right_item)
{
    const struct process_reading *left = left_item, *right = right_item;
    int order = COMPARE(process_busiest(right), process_busiest(left));
    return order ? order : COMPARE(left->pid, right->pid);
}

bool usage_summarise(struct usage *usage, struct error *error)
{
    struct reading *summary = &usage->summary;
    for (size_t i = 0; i < summary->engine_count; i++)
        summary->engines[i].busy_percent = timed_mean(usage->engine_busy[i]);
    summary->processes.count = 0;
    ARRAY_FOREACH (process, &usage->processes) {
        /* Of the whole stretch: before it started and after it ended, a process used nothing. */
        for (size_t i = 0; i < summary->engine_count; i++)
            if (process->busy[i].known_ns)
                process->peaks.busy_percent[i] =
                    value_real(process->busy[i].sum / (double)usage->covered_ns);
        if (!array_extend(&summary->processes, &process->peaks, 1))
            return fail_no_memory(error);
    }
    array_sort(&summary->processes, busiest_first);
    return true;
}

void usage_free(struct usage *usage)
{
    key_index_free(&usage->pids);
    array_free(&usage->processes);
    array_free(&usage->summary.processes);
    *usage = (struct usage){0};
}
