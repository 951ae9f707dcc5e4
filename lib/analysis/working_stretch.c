#include "analysis/working_stretch.h"

#include "base/clock.h"

enum { SLICES_MAX = 1024 };

/* An end is left out where its load is below this part of the mean, so that is the most work lost.
 */
#define QUIET_PART (1.0 / 8)
/* Below this mean load a stray frame would pass for the work. */
#define LOAD_MIN 0.01
/* Ends that are shorter than this part of the time hardly change the verdict. */
#define LEFT_OUT_MIN 0.2

static int64_t slice_ns(const struct stretch_finder *finder)
{
    return NS_PER_S / 1000 << finder->doublings;
}

static void add_timed_sums(struct timed_sum *sums, const struct timed_sum *more, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sums[i].sum += more[i].sum;
        sums[i].known_ns += more[i].known_ns;
    }
}

static struct time_slice sum_slices(const struct stretch_finder *finder, size_t first, size_t end)
{
    struct time_slice sum = {0};
    for (size_t i = first; i < MIN(end, finder->slices.count); i++) {
        const struct time_slice *slice = &finder->slices.items[i];
        sum.tally.samples += slice->tally.samples;
        counter_sums_add(&sum.tally.sums, &slice->tally.sums);
        sum.covered_ns += slice->covered_ns;
        add_timed_sums(&sum.throttled, &slice->throttled, 1);
        add_timed_sums(sum.engine_busy, slice->engine_busy, ENGINES_MAX);
    }
    return sum;
}

/* Makes a slice for that time from the start of the range, and for all before it. */
static bool reach(struct stretch_finder *finder, int64_t offset_ns)
{
    for (; offset_ns / slice_ns(finder) >= SLICES_MAX; finder->doublings++) {
        size_t count = (finder->slices.count + 1) / 2;
        for (size_t i = 0; i < count; i++)
            finder->slices.items[i] = sum_slices(finder, 2 * i, 2 * i + 2);
        finder->slices.count = count;
    }
    while ((int64_t)finder->slices.count * slice_ns(finder) <= offset_ns)
        if (!array_append(&finder->slices))
            return false;
    return true;
}

int64_t stretch_finder_join_until(const struct stretch_finder *finder, const struct outlet *outlet,
                                  int64_t ns)
{
    return ns - (ns - outlet->from_ns) % slice_ns(finder) + slice_ns(finder);
}

bool stretch_finder_add_interval(struct stretch_finder *finder, const struct outlet *outlet,
                                 const struct interval *interval)
{
    int64_t offset_ns = interval->start_ns - outlet->result.zero_ns - outlet->from_ns;
    if (!reach(finder, offset_ns))
        return false;
    tally_add(&finder->slices.items[offset_ns / slice_ns(finder)].tally, interval,
              outlet->result.zero_ns);
    return true;
}

static struct timed_sum lasting(struct value value, int64_t ns)
{
    return value_known(value) ? (struct timed_sum){value_as_real(value) * (double)ns, ns}
                              : (struct timed_sum){0};
}

static void add_reading_part(struct time_slice *slice, const struct reading *names,
                             const struct reading *reading, int64_t ns)
{
    struct timed_sum throttled = lasting(reading->gauges[GAUGE_THROTTLED], ns);
    struct timed_sum busy[ENGINES_MAX] = {0};
    for (size_t i = 0; i < reading->engine_count; i++)
        for (size_t place = 0; place < names->engine_count; place++)
            if (strcmp(names->engines[place].name, reading->engines[i].name) == 0)
                busy[place] = lasting(reading->engines[i].busy_percent, ns);
    slice->covered_ns += ns;
    add_timed_sums(&slice->throttled, &throttled, 1);
    add_timed_sums(slice->engine_busy, busy, ENGINES_MAX);
}

bool stretch_finder_add_reading(struct stretch_finder *finder, const struct outlet *outlet,
                                const struct reading *reading)
{
    int64_t zero_ns = outlet->result.zero_ns;
    int64_t from_ns = MAX(reading->start_ns - zero_ns - outlet->from_ns, 0);
    int64_t to_ns = MIN(reading->end_ns - zero_ns, outlet->to_ns) - outlet->from_ns;
    if (from_ns < to_ns && !reach(finder, to_ns - 1))
        return false;
    while (from_ns < to_ns) {
        int64_t number = from_ns / slice_ns(finder);
        int64_t end_ns = MIN((number + 1) * slice_ns(finder), to_ns);
        add_reading_part(&finder->slices.items[number], &outlet->usage.summary, reading,
                         end_ns - from_ns);
        from_ns = end_ns;
    }
    return true;
}

struct load {
    double busy_ns, measured_ns;
};

/* Readings are coarse and may lag, so they stand in only for what the counters do not see. */
static double busiest_engine_ns(const struct time_slice *slice, const struct reading *names,
                                bool counters_tell)
{
    double ns = 0;
    for (size_t i = 0; i < names->engine_count; i++) {
        const char *name = names->engines[i].name;
        if (!counters_tell || (strcmp(name, "render") != 0 && strcmp(name, "compute") != 0))
            ns = fmax(ns, slice->engine_busy[i].sum / 100);
    }
    return ns;
}

static bool measure_loads(const struct stretch_finder *finder, const struct grouper *grouper,
                          struct load *loads, struct error *error)
{
    ptrdiff_t busy_time = table_find(row_maker_all(grouper->maker), "GpuBusyTime");
    ARRAY_FOREACH (slice, &finder->slices) {
        struct load load = {
            busiest_engine_ns(slice, &grouper->outlet->usage.summary, busy_time >= 0),
            (double)slice->covered_ns};
        if (busy_time >= 0) {
            struct row row;
            if (!row_maker_fill(grouper->maker, &(struct row_sums){.tally = &slice->tally}, &row,
                                error))
                return false;
            row = row_maker_unselected(grouper->maker, &row);
            load.busy_ns += fmax(value_as_real(row.values[busy_time]), 0);
            load.measured_ns = (double)row.measured_ns;
        }
        *loads++ = load;
    }
    return true;
}

static struct load sum_loads(const struct load *loads, size_t first, size_t end)
{
    struct load sum = {0};
    for (size_t i = first; i < end; i++) {
        sum.busy_ns += loads[i].busy_ns;
        sum.measured_ns += loads[i].measured_ns;
    }
    return sum;
}

struct slice_run {
    size_t first, end;
};

/* The run of slices with the most work beyond a quiet load. */
static struct slice_run busiest_run(const struct load *loads, size_t count, double quiet_load)
{
    struct slice_run best = {0};
    double surplus_ns = 0, best_ns = 0;
    for (size_t first = 0, i = 0; i < count; i++) {
        surplus_ns += loads[i].busy_ns - quiet_load * loads[i].measured_ns;
        if (surplus_ns <= 0) {
            surplus_ns = 0;
            first = i + 1;
        } else if (surplus_ns >= best_ns) {
            best_ns = surplus_ns;
            best = (struct slice_run){first, i + 1};
        }
    }
    return best;
}

static void fill_stretch(const struct stretch_finder *finder, const struct outlet *outlet,
                         struct slice_run run, struct working_stretch *stretch)
{
    struct time_slice sum = sum_slices(finder, run.first, run.end);
    struct usage *usage = &stretch->usage;
    stretch->range = (struct range){outlet->from_ns + (int64_t)run.first * slice_ns(finder),
                                    outlet->from_ns + (int64_t)run.end * slice_ns(finder)};
    stretch->tally = sum.tally;
    usage->readings = sum.covered_ns > 0;
    usage->covered_ns = sum.covered_ns;
    usage->gauges[GAUGE_THROTTLED] = sum.throttled;
    memcpy(usage->engine_busy, sum.engine_busy, sizeof sum.engine_busy);
    usage->summary.engine_count =
        usage_lacks_work(&outlet->usage) ? 0 : outlet->usage.summary.engine_count;
    memcpy(usage->summary.engines, outlet->usage.summary.engines, sizeof usage->summary.engines);
}

bool stretch_finder_find(const struct stretch_finder *finder, const struct grouper *grouper,
                         struct working_stretch *stretch, struct error *error)
{
    struct load loads[SLICES_MAX] = {0};
    *stretch = (struct working_stretch){0};
    if (!measure_loads(finder, grouper, loads, error))
        return false;
    struct load all = sum_loads(loads, 0, finder->slices.count);
    if (all.measured_ns <= 0 || all.busy_ns < LOAD_MIN * all.measured_ns)
        return true;
    struct slice_run run =
        busiest_run(loads, finder->slices.count, QUIET_PART * all.busy_ns / all.measured_ns);
    if (sum_loads(loads, run.first, run.end).measured_ns <= (1 - LEFT_OUT_MIN) * all.measured_ns)
        fill_stretch(finder, grouper->outlet, run, stretch);
    return true;
}
