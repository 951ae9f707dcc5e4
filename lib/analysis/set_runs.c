#include "analysis/set_runs.h"

#include "analysis/advice.h"
#include "analysis/repeats.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"

#define UNEVEN_PART 0.25
#define UNEVEN_MIN_NS (10 * NS_PER_MS)

/* A table with its own columns, whose texts it borrows. */
struct made_table {
    struct table table;
    ARRAY(struct column) columns;
};

static bool add_column(struct made_table *made, const struct column *column)
{
    bool added =
        table_find(&made->table, column->name) >= 0 || array_extend(&made->columns, column, 1);
    made->table.columns = made->columns.items;
    made->table.column_count = made->columns.count;
    return added;
}

static bool add_table(struct made_table *made, const struct table *table)
{
    bool added = true;
    made->table.by = table->by;
    for (size_t i = 0; added && i < table->column_count; i++)
        added = add_column(made, &table->columns[i]);
    return added;
}

static bool unite(struct run *all, const struct run *runs, size_t count, struct error *error)
{
    struct made_table rows = {0}, total = {0}, judged = {0};
    bool united = true;
    for (const struct run *run = runs; united && run < runs + count; run++)
        united =
            (add_table(&rows, run->result.table) && add_table(&total, run->result.total->table) &&
             (!run->result.judged || add_table(&judged, run->result.judged->table))) ||
            fail_no_memory(error);
    struct averaging how = {
        runs, count, &rows.table, &total.table, judged.columns.count ? &judged.table : NULL, true};
    united = united && repeats_combine(all, &how, error);
    array_free(&rows.columns);
    array_free(&total.columns);
    array_free(&judged.columns);
    return united;
}

static void name_sets(struct result *all, const struct run *runs, size_t count)
{
    for (size_t i = 1; i < count && strcmp(runs[i].result.set, runs->result.set) != 0; i++)
        text_append(all->set, sizeof all->set, ",%s", runs[i].result.set);
}

/* Figures of different sets can be held against each other only if their runs did the same. */
static void compare_work(struct result *all, const struct run *runs, size_t count)
{
    double least_ns = INFINITY, most_ns = 0;
    for (const struct run *run = runs; run < runs + count; run++) {
        const struct row *whole = run->result.judged ? run->result.judged : run->result.total;
        double ns = value_as_real(row_value(whole, "GpuBusyTime"));
        least_ns = fmin(least_ns, ns);
        most_ns = fmax(most_ns, ns);
    }
    if (most_ns - least_ns > fmax(UNEVEN_PART * most_ns, UNEVEN_MIN_NS))
        warnings_add(&all->warnings, WARN_UNEVEN_RUNS,
                     "the sets saw different work: the GPU was busy for %s in the run of one, and "
                     "%s in that of another; try --warmup",
                     quantity_duration((int64_t)least_ns).text,
                     quantity_duration((int64_t)most_ns).text);
}

/* Their findings lead. Those on the whole run follow when it is judged again. */
static void judge_kernels(struct run *all)
{
    struct verdict *verdict = &all->result.verdict;
    const struct verdict before = *verdict;
    verdict->count = 0;
    ARRAY_FOREACH (row, &all->rows)
        if (row->samples) {
            row->limit = advice_limit(&all->result, row);
            advice_judge_kernel(&all->result, row, (size_t)(row - all->rows.items));
        }
    for (size_t i = 0; i < before.count; i++)
        if (before.findings[i].is_of_frames || (before.is_of_stretch && i + 1 == before.count))
            verdict->findings[verdict->count++] = before.findings[i];
}

static bool project(struct run *merged, const struct run *all, struct metric_choice metrics,
                    struct error *error)
{
    const struct result *result = &all->result;
    struct made_table shown = {.table = {result->table->by, .columns_were_chosen = true}};
    selection picked = {0};
    bool projected =
        !metrics.list_count || selection_make(&picked, result->table->columns,
                                              result->table->column_count, metrics, error);
    ARRAY_FOREACH (index, &picked)
        projected = projected &&
                    (add_column(&shown, &result->table->columns[*index]) || fail_no_memory(error));
    const struct table *rows = picked.count ? &shown.table : result->table;
    struct averaging how = {all,
                            1,
                            rows,
                            table_is_total(rows) ? rows : result->total->table,
                            result->judged ? result->judged->table : NULL,
                            true};
    projected = projected && repeats_combine(merged, &how, error);
    array_free(&shown.columns);
    array_free(&picked);
    return projected;
}

bool set_runs_merge(struct run *merged, const struct run *runs, size_t count,
                    struct metric_choice metrics, struct error *error)
{
    struct run all = {0};
    bool is_merged = unite(&all, runs, count, error);
    name_sets(&all.result, runs, count);
    compare_work(&all.result, runs, count);
    if (is_merged && all.result.table->by == BY_KERNEL)
        judge_kernels(&all);
    is_merged = is_merged && project(merged, &all, metrics, error);
    run_free(&all);
    return is_merged;
}
