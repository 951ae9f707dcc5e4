#include "analysis/row_maker.h"

#include "base/clock.h"
#include "rows/selection.h"

struct origin {
    enum block block;
    size_t number;
};

struct row_maker {
    struct evaluator *evaluator;
    uint64_t clock_hz;
    size_t counter_count;         /* the evaluator's columns come first */
    ARRAY(struct origin) origins; /* of the others */

    struct table all, shown;
    ARRAY(struct column) columns, picked_columns;
    selection picked; /* empty when all are shown */

    struct estimator *estimator; /* from the first row that needs it */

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

bool row_maker_new(struct row_maker **maker, struct table table, struct evaluator *evaluator,
                   uint64_t clock_hz, struct error *error)
{
    struct row_maker *made = *maker = malloc(sizeof *made);
    if (!made)
        return fail_no_memory(error);
    *made = (struct row_maker){
        .evaluator = evaluator, .clock_hz = clock_hz, .all = table, .shown = table};
    const struct column *columns =
        evaluator ? evaluator_columns(evaluator, &made->counter_count) : NULL;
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

bool row_maker_select(struct row_maker *maker, const char *const *lists, size_t list_count,
                      struct error *error)
{
    size_t count = maker->columns.count;
    maker->picked.count = 0;
    if (!make_room(maker, count))
        return fail_no_memory(error);
    if (list_count &&
        !selection_make(&maker->picked, maker->columns.items, count, lists, list_count, error))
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

struct evaluator *row_maker_evaluator(const struct row_maker *maker)
{
    return maker->evaluator;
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
    program_results(evaluator_program(maker->evaluator), lane, maker->values);
    return shown_values(maker);
}

int64_t row_maker_measured_ns(const struct row_maker *maker, const struct counter_sums *sums)
{
    return (int64_t)scale_u64(sums->slots[SLOT_TIME], NS_PER_S, maker->clock_hz);
}

static const struct value *evaluate(struct row_maker *maker, const struct row_sums *sums)
{
    struct value *value = maker->values, usage[USAGE_COLUMN_COUNT];
    if (sums->doubt)
        estimator_run(maker->estimator, &sums->tally->sums, sums->doubt, value,
                      maker->uncertainties);
    else if (maker->evaluator && sums->tally->samples)
        evaluator_run(maker->evaluator, &sums->tally->sums, value);
    else
        memset(value, 0, maker->counter_count * sizeof *value);
    for (size_t i = 0; i < USAGE_COLUMN_COUNT; i++)
        usage[i] = sums->usage ? usage_value(sums->usage, i) : value_unknown();
    const struct value *blocks[BLOCK_COUNT] = {
        [BLOCK_USAGE] = usage, [BLOCK_SPANS] = sums->spans, [BLOCK_PROGRAM] = sums->program};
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

bool row_maker_fill(struct row_maker *maker, const struct row_sums *sums, struct row *row,
                    struct error *error)
{
    const struct tally *tally = sums->tally;
    struct usage *usage = sums->usage;
    if (sums->doubt && !maker->estimator && !(maker->estimator = estimator_new(maker->evaluator)))
        return fail_no_memory(error);
    *row = (struct row){
        .table = &maker->shown,
        .start_ns = tally->start_ns,
        .end_ns = tally->end_ns,
        .samples = tally->samples,
        .losses = tally->losses,
        .values = evaluate(maker, sums),
    };
    if (maker->evaluator)
        row->measured_ns = row_maker_measured_ns(maker, &tally->sums);
    if (sums->doubt)
        add_doubts(maker, row);
    if (!usage || usage->readings == 0)
        return true;
    if (!maker->evaluator) {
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
    free(maker->estimator);
    array_free(&maker->picked);
    free(maker);
}
