#include "analysis/spans/totals.h"

enum measure { MEASURE_COUNT, MEASURE_TIME, MEASURE_BYTES };

#define TOTAL(kind, measure, name, title, unit, description)                                       \
    {                                                                                              \
        kind, measure,                                                                             \
        {                                                                                          \
            name, title, description, "Program", unit, NULL                                        \
        }                                                                                          \
    }

static const struct {
    enum span_kind kind;
    enum measure measure;
    struct column column;
} totals_table[SPAN_TOTAL_COUNT] = {
    TOTAL(SPAN_KERNEL, MEASURE_COUNT, "Kernels", "Kernel launches; see --by kernel", "events",
          "Kernel launches that ran to their end."),
    TOTAL(SPAN_KERNEL, MEASURE_TIME, "KernelTime", "Time in kernels", "ns",
          "The sum of the kernels' durations."),
    TOTAL(SPAN_TRANSFER, MEASURE_COUNT, "Transfers", "Copies and fills", "events",
          "Copies and fills that ran to their end."),
    TOTAL(SPAN_TRANSFER, MEASURE_TIME, "TransferTime", "Time in transfers", "ns",
          "The sum of the transfers' durations."),
    TOTAL(SPAN_TRANSFER, MEASURE_BYTES, "TransferBytes", "Bytes transferred", "bytes",
          "Bytes copied or filled."),
    TOTAL(SPAN_CALL, MEASURE_COUNT, "Calls", "Traced calls; see --by call", "events",
          "API calls that were traced."),
    TOTAL(SPAN_CALL, MEASURE_TIME, "CallTime", "Time in traced calls", "ns",
          "The sum of the calls' durations, on all threads."),
    TOTAL(SPAN_REGION, MEASURE_COUNT, "Regions", "Regions; see --by region", "events",
          "Regions that the program marked."),
};

bool span_totals_have(const char *name)
{
    for (size_t i = 0; i < SPAN_TOTAL_COUNT; i++)
        if (strcmp(totals_table[i].column.name, name) == 0)
            return true;
    return false;
}

bool span_totals_add_columns(struct span_totals *totals, struct row_maker *maker,
                             struct error *error)
{
    totals->has_columns = true;
    for (size_t i = 0; i < SPAN_TOTAL_COUNT; i++)
        if (!array_extend(&maker->columns, &totals_table[i].column, 1))
            return fail_no_memory(error);
    return true;
}

void span_totals_take(struct span_totals *totals, const struct span *span)
{
    const uint64_t measures[] = {1, (uint64_t)(span->end_ns - span->start_ns), span->bytes};
    for (size_t i = 0; i < SPAN_TOTAL_COUNT; i++)
        if (totals_table[i].kind == span->kind)
            totals->sums[i] += measures[totals_table[i].measure];
}

static bool saw(const struct span_totals *totals, enum span_kind kind)
{
    for (size_t i = 0; i < SPAN_TOTAL_COUNT; i++)
        if (totals_table[i].kind == kind && totals->sums[i])
            return true;
    return false;
}

void span_totals_settle(const struct span_totals *totals, struct row_maker *maker,
                        struct result *result)
{
    if (!totals->has_columns)
        return;
    /* Only a tracer of calls sees all work. Else a kind that is absent may have gone untraced. */
    struct value *values = maker->values + maker->columns.count - SPAN_TOTAL_COUNT;
    bool saw_any = false;
    for (size_t i = 0; i < SPAN_TOTAL_COUNT; i++) {
        enum span_kind kind = totals_table[i].kind;
        if (saw(totals, kind) || (kind != SPAN_REGION && saw(totals, SPAN_CALL))) {
            values[i] = value_integer(totals->sums[i]);
            saw_any = true;
        }
    }
    if (!saw_any && !result->columns_were_chosen)
        result->column_count -= SPAN_TOTAL_COUNT;
}
