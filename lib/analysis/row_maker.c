#include "analysis/row_maker.h"

struct origin {
    enum block block;
    size_t number;
};

struct row_maker {
    struct blend *blend;
    size_t counter_count;         /* the blend's columns come first */
    ARRAY(struct origin) origins; /* of the others */

    struct table all, shown;
    ARRAY(struct column) columns, picked_columns;
    selection picked; /* empty when all are shown */

    /* Of the latest row, in one block. */
    struct value *values, *uncertainties, *picked_values, *picked_uncertainties;
};

static bool add_columns(struct row_maker *maker, const struct column *columns, size_t count)
{
    bool added = array_extend(&maker->columns, columns, count);
    maker->all.columns = maker->columns.items;
    maker->all.column_count = maker->columns.count;
    return added;
}

bool row_maker_new(struct row_maker **maker, struct table table, struct blend *blend,
                   struct error *error)
{
    struct row_maker *made = *maker = malloc(sizeof *made);
    if (!made)
        return fail_no_memory(error);
    *made = (struct row_maker){.blend = blend, .all = table, .shown = table};
    const struct column *columns = blend ? blend_columns(blend, &made->counter_count) : NULL;
    return !columns || add_columns(made, columns, made->counter_count) || fail_no_memory(error);
}

bool row_maker_add(struct row_maker *maker, const struct column *column, enum block block,
                   size_t number)
{
    struct origin origin = {block, number};
    return array_extend(&maker->origins, &origin, 1) && add_columns(maker, column, 1);
}

static bool make_room(struct row_maker *maker, size_t count)
{
    free(maker->values);
    if (!(maker->values = calloc(4 * count + 1, sizeof *maker->values)))
        return false;
    maker->uncertainties = maker->values + count;
    maker->picked_values = maker->uncertainties + count;
    maker->picked_uncertainties = maker->picked_values + count;
    return true;
}

bool row_maker_select(struct row_maker *maker, struct metric_choice choice, struct error *error)
{
    size_t count = maker->columns.count, list_count = choice.list_count;
    maker->picked.count = 0;
    if (!make_room(maker, count))
        return fail_no_memory(error);
    if (list_count && !selection_make(&maker->picked, maker->columns.items, count, choice, error))
        return false;
    ARRAY_FOREACH (index, &maker->picked)
        if (!array_extend(&maker->picked_columns, &maker->columns.items[*index], 1))
            return fail_no_memory(error);
    maker->shown.columns_were_chosen = list_count > 0;
    maker->shown.columns = list_count ? maker->picked_columns.items : maker->columns.items;
    maker->shown.column_count = list_count ? maker->picked_columns.count : count;
    return true;
}

bool row_maker_has(const struct row_maker *maker, enum block block)
{
    ARRAY_FOREACH (origin, &maker->origins)
        if (origin->block == block)
            return true;
    return false;
}

struct blend *row_maker_blend(const struct row_maker *maker)
{
    return maker->blend;
}

struct table *row_maker_table(struct row_maker *maker)
{
    return &maker->shown;
}

const struct table *row_maker_all(const struct row_maker *maker)
{
    return &maker->all;
}

static const struct value *pick(const struct row_maker *maker, const struct value *all,
                                struct value *picked)
{
    for (size_t i = 0; i < maker->picked.count; i++)
        picked[i] = all[maker->picked.items[i]];
    return maker->picked.count ? picked : all;
}

static const struct value *shown_values(struct row_maker *maker)
{
    return pick(maker, maker->values, maker->picked_values);
}

const struct value *row_maker_take_lane(struct row_maker *maker, size_t lane)
{
    program_results(evaluator_program(blend_evaluator(maker->blend, 0)), lane, maker->values);
    return shown_values(maker);
}

static const struct value *evaluate(struct row_maker *maker, const struct row_sums *sums)
{
    struct value *value = maker->values, usage[USAGE_COLUMN_COUNT];
    if (maker->blend && sums->counters.tallies)
        blend_run(maker->blend, &sums->counters, value, maker->uncertainties);
    else
        memset(value, 0, maker->counter_count * sizeof *value);
    for (size_t i = 0; i < USAGE_COLUMN_COUNT; i++)
        usage[i] = sums->usage ? usage_value(sums->usage, i) : value_unknown();
    const struct value *blocks[BLOCK_COUNT] = {[BLOCK_USAGE] = usage,
                                               [BLOCK_SPANS] = sums->spans,
                                               [BLOCK_FRAMES] = sums->frames,
                                               [BLOCK_PROGRAM] = sums->program};
    value += maker->counter_count;
    ARRAY_FOREACH (origin, &maker->origins)
        *value++ = blocks[origin->block] ? blocks[origin->block][origin->number] : value_unknown();
    return shown_values(maker);
}

static void add_doubts(struct row_maker *maker, struct row *row)
{
    for (size_t i = 0; i < maker->shown.column_count; i++) {
        size_t column = maker->picked.count ? maker->picked.items[i] : i;
        if (column < maker->counter_count && value_known(maker->uncertainties[column]) &&
            !value_known(maker->values[column]))
            row->flags |= 1U << FLAG_UNRESOLVED;
    }
    for (size_t i = 0; i < maker->all.column_count; i++)
        if (!value_known(maker->values[i]))
            maker->uncertainties[i] = value_unknown();
        else if (i >= maker->counter_count)
            maker->uncertainties[i] = value_integer(0);
    row->uncertainties = pick(maker, maker->uncertainties, maker->picked_uncertainties);
}

static void add_tallies(const struct row_maker *maker, const struct blend_sums *sums,
                        struct row *row)
{
    row->losses = sums->tallies->losses;
    for (const struct tally *tally = sums->tallies;
         tally < sums->tallies + blend_set_count(maker->blend); tally++) {
        if (!tally->samples)
            continue;
        row->start_ns = row->samples ? MIN(row->start_ns, tally->start_ns) : tally->start_ns;
        row->end_ns = MAX(row->end_ns, tally->end_ns);
        row->samples += tally->samples;
    }
    if (maker->blend)
        row->measured_ns = blend_measured_ns(maker->blend, sums);
}

bool row_maker_fill(struct row_maker *maker, const struct row_sums *sums, struct row *row,
                    struct error *error)
{
    struct usage *usage = sums->usage;
    *row = (struct row){.table = &maker->shown, .values = evaluate(maker, sums)};
    if (sums->counters.tallies)
        add_tallies(maker, &sums->counters, row);
    if (sums->counters.doubts)
        add_doubts(maker, row);
    if (!usage || usage->readings == 0)
        return true;
    if (!maker->blend) {
        row->measured_ns = usage->covered_ns;
        row->samples = usage->readings;
    }
    row->usage = &usage->summary;
    return usage_summarise(usage, error);
}

struct row row_maker_unselected(const struct row_maker *maker, const struct row *row)
{
    struct row whole = *row;
    whole.table = &maker->all;
    whole.values = maker->values;
    whole.uncertainties = row->uncertainties ? maker->uncertainties : NULL;
    return whole;
}

void row_maker_free(struct row_maker *maker)
{
    if (!maker)
        return;
    array_free(&maker->origins);
    array_free(&maker->columns);
    array_free(&maker->picked_columns);
    free(maker->values);
    array_free(&maker->picked);
    free(maker);
}
