#include "gate/comparison.h"

#include "base/key_index.h"
#include "gate/redefined.h"
#include "gate/statistics.h"
#include "rows/sample.h"
#include "rows/selection.h"

const char *const change_kind_names[CHANGE_KIND_COUNT] = {
    [CHANGE_UNKNOWN] = "unknown",         [CHANGE_ONLY_OLD] = "only-old",
    [CHANGE_ONLY_NEW] = "only-new",       [CHANGE_SAME] = "same",
    [CHANGE_UNTESTED] = "untested",       [CHANGE_WITHIN_NOISE] = "within-noise",
    [CHANGE_SIGNIFICANT] = "significant",
};

static bool has_data(const struct evidence *evidence, struct error *error)
{
    ARRAY_FOREACH (row, &evidence->run.rows)
        if (!evidence_row_is_empty(evidence, row))
            return true;
    return fail_measure(error, "%s: %s", evidence->file_name,
                        *evidence->no_data ? evidence->no_data : "it has no samples");
}

static void warn_of_side(struct warnings *warnings, const struct evidence *evidence,
                         enum warning_id id)
{
    const char *const gaps[] = {evidence_loss(evidence), evidence_incompleteness(evidence),
                                evidence_partiality(evidence)};
    for (size_t i = 0; i < LENGTH(gaps); i++)
        if (gaps[i])
            warnings_add(warnings, id, "%s lacks data: %s", evidence->file_name, gaps[i]);
}

static void warn(struct comparison *comparison)
{
    char reason[REASON_SIZE];
    warn_of_side(&comparison->warnings, comparison->before, WARN_OLD_LOSSY);
    warn_of_side(&comparison->warnings, comparison->after, WARN_NEW_LOSSY);
    if (evidence_gpus_differ(comparison->before, comparison->after, reason))
        warnings_add(&comparison->warnings, WARN_OTHER_GPU, "%s", reason);
    if (evidence_mixes_simulation(comparison->before, comparison->after, reason))
        warnings_add(&comparison->warnings, WARN_SIMULATED, "%s", reason);
    if (evidence_mixes_probes(comparison->before, comparison->after, reason))
        warnings_add(&comparison->warnings, WARN_PROBED, "%s", reason);
}

static void warn_of_definitions(struct comparison *comparison)
{
    struct definitions_met met = {0};
    ARRAY_FOREACH (row, &comparison->before->run.rows)
        definitions_meet(&met, comparison->before, row);
    ARRAY_FOREACH (row, &comparison->after->run.rows)
        definitions_meet(&met, comparison->after, row);
    char reason[REASON_SIZE];
    ARRAY_FOREACH (column, &comparison->columns)
        if (definitions_differ(&met, column, reason))
            warnings_add(&comparison->warnings, WARN_REDEFINED, "%s", reason);
}

static bool add_columns(struct comparison *comparison, const struct result *result)
{
    for (size_t i = 0; i < result->table->column_count; i++) {
        const struct column *column = &result->table->columns[i];
        if (column_find(comparison->columns.items, comparison->columns.count, column->name) < 0 &&
            !array_extend(&comparison->columns, column, 1))
            return false;
    }
    return true;
}

static bool select_columns(struct comparison *comparison, const char *const *metrics,
                           size_t metric_count, struct error *error)
{
    __typeof__(comparison->columns) all = comparison->columns;
    memset(&comparison->columns, 0, sizeof all);
    selection picked = {0};
    bool selected = selection_make(&picked, all.items, all.count, metrics, metric_count, error);
    ARRAY_FOREACH (index, &picked)
        selected = selected && (array_extend(&comparison->columns, &all.items[*index], 1) ||
                                fail_no_memory(error));
    array_free(&picked);
    array_free(&all);
    return selected;
}

/* Gives each name of the side a change for every column, unless it has them. */
static bool add_names(struct comparison *comparison, struct key_index *names,
                      const struct evidence *evidence)
{
    ARRAY_FOREACH (row, &evidence->run.rows) {
        const char *name = key_value(row->keys.items);
        if (key_index_find(names, name, strlen(name)) != KEY_ABSENT)
            continue;
        if (key_index_add(names, name, strlen(name)) == KEY_ABSENT)
            return false;
        ARRAY_FOREACH (column, &comparison->columns) {
            struct change change = {.name = row_name(row), .column = column};
            if (!array_extend(&comparison->changes, &change, 1))
                return false;
        }
    }
    return true;
}

/* `name` is NULL for the total. */
static struct moments figure_of(const struct evidence *evidence, const char *name,
                                const struct column *column, ptrdiff_t own, double factor)
{
    struct sample sample = {0};
    struct row_range rows = row_index_find(&evidence->by_name, name ? name : "");
    ARRAY_FOREACH (row, &rows)
        if (value_known((*row)->values[own]) && !evidence_row_is_empty(evidence, *row))
            sample_add(&sample, factor * value_as_real((*row)->values[own]));
    return sample_figure(sample, column,
                         name ? evidence->repeats - MIN(rows.count, evidence->repeats) : 0);
}

static void add_values(struct comparison *comparison, size_t column_number, bool is_after)
{
    const struct evidence *evidence = is_after ? comparison->after : comparison->before;
    const struct result *result = &evidence->run.result;
    const struct column *column = &comparison->columns.items[column_number];
    ptrdiff_t own = table_find(result->table, column->name);
    if (own < 0)
        return;
    double factor = column_factor(&result->table->columns[own], column);
    for (size_t i = column_number; i < comparison->changes.count; i += comparison->columns.count) {
        struct change *change = &comparison->changes.items[i];
        *(is_after ? &change->after : &change->before) =
            figure_of(evidence, change->name, column, own, factor);
    }
}

static void classify(struct change *change)
{
    if (change->before.count == 0) {
        change->kind = change->after.count ? CHANGE_ONLY_NEW : CHANGE_UNKNOWN;
        return;
    }
    if (change->after.count == 0) {
        change->kind = CHANGE_ONLY_OLD;
        return;
    }
    change->difference = value_real(change->after.mean - change->before.mean);
    change->p_value = value_real(difference_p_value(change->before, change->after));
    if (relation_holds(EQUAL, change->after.mean, change->before.mean))
        change->kind = CHANGE_SAME;
    else if (!value_known(change->p_value))
        change->kind = CHANGE_UNTESTED;
    else
        change->kind =
            change->p_value.real < SIGNIFICANCE_LEVEL ? CHANGE_SIGNIFICANT : CHANGE_WITHIN_NOISE;
}

bool comparison_make(struct comparison *comparison, const char *const *metrics, size_t metric_count,
                     struct error *error)
{
    if (!has_data(comparison->before, error) || !has_data(comparison->after, error))
        return false;
    warn(comparison);
    if (!add_columns(comparison, &comparison->before->run.result) ||
        !add_columns(comparison, &comparison->after->run.result))
        return fail_no_memory(error);
    comparison->columns_were_chosen = metric_count > 0;
    if (metric_count && !select_columns(comparison, metrics, metric_count, error))
        return false;
    warn_of_definitions(comparison);
    struct key_index names = {0};
    bool has_room = add_names(comparison, &names, comparison->before) &&
                    add_names(comparison, &names, comparison->after);
    for (size_t i = 0; has_room && i < comparison->columns.count; i++) {
        add_values(comparison, i, false);
        add_values(comparison, i, true);
    }
    key_index_free(&names);
    ARRAY_FOREACH (change, &comparison->changes)
        classify(change);
    return has_room || fail_no_memory(error);
}

void comparison_free(struct comparison *comparison)
{
    array_free(&comparison->columns);
    array_free(&comparison->changes);
}
