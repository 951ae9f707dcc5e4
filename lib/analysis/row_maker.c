#include "analysis/row_maker.h"

#include "base/clock.h"

bool row_maker_init(struct row_maker *maker, const struct recording_header *header, bool with_usage,
                    struct error *error)
{
    if (header->set) {
        maker->clock_hz = header->gpu.report_clock_hz;
        maker->evaluator = evaluator_new(header->set, &header->gpu, header->layout, error);
        if (!maker->evaluator)
            return false;
        const struct column *columns = evaluator_columns(maker->evaluator, &maker->counter_columns);
        if (maker->counter_columns &&
            !array_extend(&maker->columns, columns, maker->counter_columns))
            return fail_no_memory(error);
    }
    for (size_t i = 0; with_usage && i < USAGE_COLUMN_COUNT; i++) {
        bool is_taken =
            column_find(maker->columns.items, maker->columns.count, usage_column(i)->name) >= 0;
        if (!is_taken && !(array_extend(&maker->columns, usage_column(i), 1) &&
                           array_extend(&maker->usage_columns, &i, 1)))
            return fail_no_memory(error);
    }
    return true;
}

bool row_maker_select(struct row_maker *maker, const char *const *lists, size_t list_count,
                      struct result *result, struct error *error)
{
    maker->values = calloc(maker->columns.count + 1, sizeof *maker->values);
    maker->picked_values = calloc(maker->columns.count + 1, sizeof *maker->picked_values);
    if (!maker->values || !maker->picked_values)
        return fail_no_memory(error);
    if (list_count && !selection_make(&maker->picked, maker->columns.items, maker->columns.count,
                                      lists, list_count, error))
        return false;
    ARRAY_FOREACH (index, &maker->picked)
        if (!array_extend(&maker->picked_columns, &maker->columns.items[*index], 1))
            return fail_no_memory(error);
    result->columns_were_chosen = list_count > 0;
    result->columns = list_count ? maker->picked_columns.items : maker->columns.items;
    result->column_count = list_count ? maker->picked_columns.count : maker->columns.count;
    return true;
}

const struct value *row_maker_shown(struct row_maker *maker)
{
    for (size_t i = 0; i < maker->picked.count; i++)
        maker->picked_values[i] = maker->values[maker->picked.items[i]];
    return maker->picked.count ? maker->picked_values : maker->values;
}

int64_t row_maker_measured_ns(const struct row_maker *maker, const struct counter_sums *sums)
{
    return (int64_t)scale_u64(sums->slots[SLOT_TIME], NS_PER_S, maker->clock_hz);
}

static const struct value *evaluate(struct row_maker *maker, const struct tally *tally,
                                    const struct usage *usage)
{
    if (maker->evaluator && tally->samples)
        evaluator_run(maker->evaluator, &tally->sums, maker->values);
    else
        memset(maker->values, 0, maker->counter_columns * sizeof *maker->values);
    struct value *value = maker->values + maker->counter_columns;
    ARRAY_FOREACH (index, &maker->usage_columns)
        *value++ = usage ? usage_value(usage, *index) : value_unknown();
    return row_maker_shown(maker);
}

bool row_maker_fill(struct row_maker *maker, const struct tally *tally, struct usage *usage,
                    struct row *row, struct error *error)
{
    *row = (struct row){
        .start_ns = tally->start_ns,
        .end_ns = tally->end_ns,
        .samples = tally->samples,
        .losses = tally->losses,
        .values = evaluate(maker, tally, usage),
    };
    if (maker->evaluator)
        row->measured_ns = row_maker_measured_ns(maker, &tally->sums);
    if (!usage || usage->readings == 0)
        return true;
    if (!maker->evaluator) {
        row->measured_ns = usage->covered_ns;
        row->samples = usage->readings;
    }
    row->usage = &usage->summary;
    return usage_summarise(usage, error);
}

void row_maker_free(struct row_maker *maker)
{
    evaluator_free(maker->evaluator);
    array_free(&maker->usage_columns);
    array_free(&maker->columns);
    array_free(&maker->picked);
    array_free(&maker->picked_columns);
    free(maker->values);
    free(maker->picked_values);
}
