#include "analysis/usage/usage.h"

#include "analysis/usage/processes.h"

/* Of the work that was credited. What was missed is a bound, and seldom reached. */
#define MISSED_PART_MAX 0.25
/* Of the time. A GPU is awake for a while after any work, also after what we see. */
#define HIDDEN_PERCENT_MAX 25.0

static bool is_energy(enum gauge gauge)
{
    return gauge == GAUGE_GPU_ENERGY || gauge == GAUGE_PACKAGE_ENERGY;
}

static void add_credit(struct usage *usage, size_t place, struct value percent, int64_t ns)
{
    struct timed_sum *busy = &usage->engine_busy[place];
    double uncut = busy->sum + value_as_real(percent) * (double)ns;
    timed_add_busy(busy, percent, ns, busy->known_ns + ns);
    usage->summary.credited_ns[place] = busy->sum / 100;
    usage->earlier_ns[place] += (uncut - busy->sum) / 100;
}

static bool add_engines(struct usage *usage, const struct reading *reading, int64_t ns)
{
    size_t places[ENGINES_MAX] = {0}; /* readings may list their engines differently */
    bool is_told[ENGINES_MAX] = {0};
    for (size_t i = 0; i < reading->engine_count; i++) {
        struct value percent = reading->engines[i].busy_percent;
        places[i] = reading_place_engine(&usage->summary, &reading->engines[i]);
        if (places[i] == ENGINES_MAX || !value_known(percent))
            continue;
        is_told[places[i]] = true;
        add_credit(usage, places[i], percent, ns);
    }
    /* A sleeping GPU may name no class, but all are idle, also those that it will name later. */
    for (size_t i = 0; i < ENGINES_MAX && value_as_real(reading->gauges[GAUGE_ASLEEP]) > 0; i++)
        usage->engine_busy[i].known_ns += is_told[i] ? 0 : ns;
    double overdue_percent = value_as_real(reading->gauges[GAUGE_OVERDUE]);
    usage->overdue = overdue_percent > 0 ? usage->overdue + overdue_percent * (double)ns : 0;
    return usage_add_processes(usage, reading, places, ns);
}

static void add_sensors(struct usage *usage, const struct reading *reading, int64_t ns)
{
    for (size_t i = 0; i < reading->sensor_count; i++) {
        const struct sensor_reading *sensor = &reading->sensors[i];
        const struct sensor_reading *named =
            sensor_named(&usage->summary, sensor->kind, sensor->label);
        if (named)
            timed_add(&usage->sensors[named - usage->summary.sensors], sensor->value, (double)ns,
                      ns);
    }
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
    for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        timed_add(&usage->gauges[gauge], reading->gauges[gauge],
                  is_energy(gauge) ? share : (double)ns, ns);
        keep_larger(&usage->peaks[gauge], reading->gauges[gauge]);
    }
    reading_add_throttle_reasons(&usage->summary, reading->throttle_reasons);
    add_sensors(usage, reading, ns);
    return add_engines(usage, reading, ns) || fail_no_memory(error);
}

static bool always_slept(const struct usage *usage)
{
    return usage->gauges[GAUGE_ASLEEP].sum >= 100 * (double)usage->covered_ns;
}

struct timed_sum usage_busiest_engine(const struct usage *usage)
{
    struct timed_sum busiest = {.known_ns = always_slept(usage) ? usage->covered_ns : 0};
    for (size_t i = 0; i < usage->summary.engine_count; i++)
        if (!busiest.known_ns || usage->engine_busy[i].sum > busiest.sum)
            busiest = usage->engine_busy[i];
    return busiest;
}

bool usage_lacks_work(const struct usage *usage)
{
    double work = usage_busiest_engine(usage).sum;
    return usage->gauges[GAUGE_MISSED].sum > MISSED_PART_MAX * work ||
           usage->overdue > OVERDUE_PART_MAX * work ||
           usage->gauges[GAUGE_HIDDEN].sum > HIDDEN_PERCENT_MAX * (double)usage->covered_ns;
}

bool usage_summarise(struct usage *usage, struct error *error)
{
    struct reading *summary = &usage->summary;
    for (size_t i = 0; i < summary->sensor_count; i++)
        summary->sensors[i].value = timed_mean(usage->sensors[i]);
    summary->gauges[GAUGE_ASLEEP] = value_integer(always_slept(usage) ? 100 : 0);
    bool lacks_work = usage_lacks_work(usage);
    for (size_t i = 0; i < summary->engine_count; i++)
        summary->engines[i].busy_percent =
            lacks_work ? value_unknown() : timed_mean(usage->engine_busy[i]);
    return usage_summarise_processes(usage) || fail_no_memory(error);
}

void usage_free(struct usage *usage)
{
    key_index_free(&usage->pids);
    array_free(&usage->processes);
    array_free(&usage->summary.processes);
    *usage = (struct usage){0};
}
