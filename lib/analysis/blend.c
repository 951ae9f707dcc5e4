#include "analysis/blend.h"

#include <stdio.h>

#include "base/clock.h"
#include "rows/traits.h"

struct blended_set {
    struct evaluator *evaluator;
    struct estimator *estimator;
    ARRAY(size_t) places; /* of its columns, among those of all */
    char coverage_name[128];
};

/* One metric, over the sets that have it. */
struct pool {
    bool is_sum;
    bool has_fraction, is_withheld;
    double ns, value, margin; /* a level's are weighted by time */
};

struct blend {
    uint64_t clock_hz;
    size_t set_count;
    struct blended_set sets[STREAMS_MAX];
    ARRAY(struct column) columns;
    ARRAY(struct pool) pools;
    ARRAY(struct value) scratch;
};

/* A name that another set has in another unit is left to that one. */
static bool add_columns(struct blend *blend, struct blended_set *set)
{
    size_t count, earlier = blend->columns.count;
    const struct column *columns = evaluator_columns(set->evaluator, &count);
    if (!array_reserve(&blend->columns, earlier + count + 1))
        return false;
    for (const struct column *column = columns; column < columns + count; column++) {
        ptrdiff_t known = column_find(blend->columns.items, earlier, column->name);
        size_t place = known < 0 ? blend->columns.count : (size_t)known;
        if (known >= 0 && strcmp(blend->columns.items[known].unit, column->unit) != 0)
            place = SIZE_MAX;
        struct pool pool = {.is_sum = metric_nature(column) == NATURE_SUM};
        if (!array_extend(&set->places, &place, 1) ||
            (known < 0 &&
             !(array_extend(&blend->columns, column, 1) && array_extend(&blend->pools, &pool, 1))))
            return false;
    }
    return array_reserve(&blend->scratch, 2 * count + 1) &&
           (set->estimator = estimator_new(set->evaluator));
}

static bool add_coverage(struct blend *blend, struct blended_set *set, const char *name)
{
    snprintf(set->coverage_name, sizeof set->coverage_name, "%.100s" COVERAGE_SUFFIX, name);
    struct column column = COLUMN(
        COVERAGE_GROUP, set->coverage_name, "Share of the time on duty", "percent",
        "Share of the time in which this set was counted. Its counts are scaled to all of it.");
    return array_extend(&blend->columns, &column, 1);
}

static void mark_scaled(struct blend *blend)
{
    for (size_t column = 0; column < blend->columns.count; column++) {
        size_t sets = 0;
        for (size_t i = 0; i < blend->set_count; i++)
            ARRAY_FOREACH (place, &blend->sets[i].places)
                sets += *place == column;
        blend->columns.items[column].is_scaled = sets < blend->set_count;
    }
}

static bool set_up(struct blend *blend, const struct stream *streams, struct error *error)
{
    for (size_t i = 0; i < blend->set_count; i++) {
        struct blended_set *set = &blend->sets[i];
        if (!(set->evaluator =
                  evaluator_new(streams[i].set, &streams[i].gpu, streams[i].layout, error)))
            return false;
        if (!add_columns(blend, set))
            return fail_no_memory(error);
    }
    mark_scaled(blend);
    for (size_t i = 0; blend->set_count > 1 && i < blend->set_count; i++)
        if (!add_coverage(blend, &blend->sets[i], streams[i].set->name))
            return fail_no_memory(error);
    return true;
}

struct blend *blend_new(const struct recording_header *header, struct error *error)
{
    struct blend *blend = calloc(1, sizeof *blend);
    if (!blend) {
        (void)fail_no_memory(error);
        return NULL;
    }
    blend->clock_hz = header->streams->gpu.report_clock_hz;
    blend->set_count = header_stream_count(header);
    if (set_up(blend, header->streams, error))
        return blend;
    blend_free(blend);
    return NULL;
}

size_t blend_set_count(const struct blend *blend)
{
    return blend ? blend->set_count : 0;
}

struct evaluator *blend_evaluator(const struct blend *blend, size_t set)
{
    return blend ? blend->sets[set].evaluator : NULL;
}

const struct column *blend_columns(const struct blend *blend, size_t *count)
{
    *count = blend->columns.count;
    return blend->columns.items;
}

static int64_t duty_ns(const struct blend *blend, const struct tally *tally)
{
    return (int64_t)scale_u64(tally->sums.slots[SLOT_TIME], NS_PER_S, blend->clock_hz);
}

int64_t blend_measured_ns(const struct blend *blend, const struct blend_sums *sums)
{
    int64_t ns = 0;
    for (size_t i = 0; i < blend->set_count; i++)
        ns += duty_ns(blend, &sums->tallies[i]) + sums->tallies[i].switch_ns;
    return sums->whole_ns && ns ? sums->whole_ns : ns;
}

static void run_set(const struct blend *blend, const struct blend_sums *sums, size_t number,
                    struct value *values, struct value *uncertainties)
{
    const struct blended_set *set = &blend->sets[number];
    const struct tally *tally = &sums->tallies[number];
    if (sums->doubts && sums->doubts[number]) {
        estimator_run(set->estimator, &tally->sums, sums->doubts[number], values, uncertainties);
        return;
    }
    if (tally->samples)
        evaluator_run(set->evaluator, &tally->sums, values);
    else
        memset(values, 0, set->places.count * sizeof *values);
    for (size_t i = 0; sums->doubts && i < set->places.count; i++)
        uncertainties[i] = value_known(values[i]) ? value_integer(0) : value_unknown();
}

static void pool_set(struct blend *blend, const struct blend_sums *sums, size_t number)
{
    const struct blended_set *set = &blend->sets[number];
    struct value *values = blend->scratch.items, *margins = values + set->places.count;
    double ns = (double)duty_ns(blend, &sums->tallies[number]);
    run_set(blend, sums, number, values, margins);
    for (size_t i = 0; i < set->places.count; i++) {
        if (set->places.items[i] == SIZE_MAX)
            continue;
        struct pool *pool = &blend->pools.items[set->places.items[i]];
        pool->is_withheld |= sums->doubts && value_known(margins[i]);
        if (!value_known(values[i]))
            continue;
        double weight = pool->is_sum ? 1 : ns;
        pool->ns += ns;
        pool->value += weight * value_as_real(values[i]);
        pool->margin += sums->doubts ? weight * value_as_real(margins[i]) : 0;
        pool->has_fraction |= values[i].kind == VALUE_REAL;
    }
}

void blend_run(struct blend *blend, const struct blend_sums *sums, struct value *values,
               struct value *uncertainties)
{
    if (blend->set_count == 1) {
        run_set(blend, sums, 0, values, uncertainties);
        return;
    }
    ARRAY_FOREACH (pool, &blend->pools)
        *pool = (struct pool){.is_sum = pool->is_sum};
    for (size_t i = 0; i < blend->set_count; i++)
        pool_set(blend, sums, i);
    double whole_ns = (double)blend_measured_ns(blend, sums);
    ARRAY_FOREACH (pool, &blend->pools) {
        double scale = (pool->is_sum ? whole_ns : 1) / pool->ns;
        *values++ = (pool->has_fraction ? value_real : value_rounded)(scale * pool->value);
        *uncertainties++ = pool->ns == 0 && pool->is_withheld ? value_integer(0)
                                                              : value_real(scale * pool->margin);
    }
    for (size_t i = 0; i < blend->set_count; i++) {
        *values++ = value_real(
            fmin(100 * (double)duty_ns(blend, &sums->tallies[i]), 100 * whole_ns) / whole_ns);
        *uncertainties++ = whole_ns > 0 ? value_integer(0) : value_unknown();
    }
}

void blend_free(struct blend *blend)
{
    if (!blend)
        return;
    for (size_t i = 0; i < blend->set_count; i++) {
        evaluator_free(blend->sets[i].evaluator);
        free(blend->sets[i].estimator);
        array_free(&blend->sets[i].places);
    }
    array_free(&blend->columns);
    array_free(&blend->pools);
    array_free(&blend->scratch);
    free(blend);
}
