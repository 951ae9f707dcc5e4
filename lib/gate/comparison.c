#include "gate/comparison.h"

#include "gate/estimates.h"
#include "gate/redefined.h"
#include "gate/statistics.h"
#include "rows/selection.h"
#include "rows/span_metrics.h"

const char *const change_kind_names[CHANGE_KIND_COUNT] = {
    [CHANGE_UNKNOWN] = "unknown",         [CHANGE_ONLY_OLD] = "only-old",
    [CHANGE_ONLY_NEW] = "only-new",       [CHANGE_SAME] = "same",
    [CHANGE_UNTESTED] = "untested",       [CHANGE_WITHIN_NOISE] = "within-noise",
    [CHANGE_SIGNIFICANT] = "significant", [CHANGE_WITHIN_UNCERTAINTY] = "within-uncertainty",
    [CHANGE_HIDDEN] = "hidden",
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
    char reason[REASON_SIZE];
    if (evidence_hides_rows(evidence, reason))
        warnings_add(warnings, id, "%s, so a name that it lacks may have run", reason);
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
    bool selected = selection_make(&picked, all.items, all.count,
                                   (struct metric_choice){metrics, metric_count, false}, error);
    ARRAY_FOREACH (index, &picked)
        selected = selected && (array_extend(&comparison->columns, &all.items[*index], 1) ||
                                fail_no_memory(error));
    array_free(&picked);
    array_free(&all);
    return selected;
}

static void choose_leading(struct comparison *comparison)
{
    __typeof__(comparison->columns) *columns = &comparison->columns;
    ptrdiff_t time =
        column_find(columns->items, columns->count, span_metrics[METRIC_TOTAL_TIME].column.name);
    if (!columns->count)
        return;
    comparison->leading = &columns->items[time < 0 || comparison->columns_were_chosen ? 0 : time];
    if (comparison_is_brief(comparison)) {
        *columns->items = *comparison->leading;
        columns->count = 1;
        comparison->leading = columns->items;
    }
}

/* `name` is NULL for the total. */
static struct row_range rows_of(const struct evidence *evidence, const char *name)
{
    return row_index_find(&evidence->by_name, name ? name : "");
}

static struct attendance attendance_of(const struct evidence *evidence, const char *name)
{
    struct row_range rows = rows_of(evidence, name);
    if (evidence->hidden_rows && rows.count < evidence->repeats)
        return (struct attendance){ROW_PERHAPS_HIDDEN, 0};
    struct attendance attendance = {rows.count ? ROW_PRESENT : ROW_ABSENT, 0};
    ARRAY_FOREACH (row, &rows)
        attendance.count += (double)(*row)->count / (double)evidence->repeats;
    return attendance;
}

static struct moments figure_of(const struct evidence *evidence, const char *name,
                                struct attendance attendance, const struct column *column)
{
    const struct table *table = evidence->run.result.table;
    ptrdiff_t own = attendance.presence == ROW_PRESENT ? table_find(table, column->name) : -1;
    if (own < 0)
        return (struct moments){0};
    double factor = column_factor(&table->columns[own], column);
    struct estimates estimates = {0};
    struct row_range rows = rows_of(evidence, name);
    ARRAY_FOREACH (row, &rows)
        if (!isnan(factor) && value_known((*row)->values[own]) &&
            !evidence_row_is_empty(evidence, *row))
            estimates_add(&estimates, *row, (size_t)own, factor);
    return estimates_figure(estimates, column,
                            name ? evidence->repeats - MIN(rows.count, evidence->repeats) : 0);
}

static enum change_kind kind_of(const struct change *change)
{
    if (change->subject->before.presence == ROW_PERHAPS_HIDDEN ||
        change->subject->after.presence == ROW_PERHAPS_HIDDEN)
        return CHANGE_HIDDEN;
    if (change->before.count == 0)
        return change->after.count ? CHANGE_ONLY_NEW : CHANGE_UNKNOWN;
    if (change->after.count == 0)
        return CHANGE_ONLY_OLD;
    if (relation_holds(EQUAL, change->after.mean, change->before.mean))
        return CHANGE_SAME;
    if (uncertainty_covers(change->after, change->before, 1, 0))
        return CHANGE_WITHIN_UNCERTAINTY;
    if (!value_known(change->p_value))
        return CHANGE_UNTESTED;
    return change->p_value.real < SIGNIFICANCE_LEVEL ? CHANGE_SIGNIFICANT : CHANGE_WITHIN_NOISE;
}

static struct change change_of(const struct comparison *comparison, const struct subject *subject,
                               const struct column *column)
{
    struct change change = {
        .subject = subject,
        .column = column,
        .before = figure_of(comparison->before, subject->name, subject->before, column),
        .after = figure_of(comparison->after, subject->name, subject->after, column)};
    if (change.before.count && change.after.count) {
        change.difference = value_real(change.after.mean - change.before.mean);
        change.p_value = value_real(difference_p_value(change.before, change.after));
    }
    change.kind = kind_of(&change);
    return change;
}

double change_shift(const struct change *change)
{
    bool is_whole_sum = subject_is_one_sided(change->subject) && change->kind != CHANGE_UNKNOWN &&
                        metric_nature(change->column) == NATURE_SUM;
    return is_whole_sum ? change->after.mean - change->before.mean
                        : value_as_real(change->difference);
}

/* Those that the side is the first to have. */
static bool add_subjects(struct comparison *comparison, const struct evidence *evidence)
{
    ARRAY_FOREACH (row, &evidence->run.rows) {
        const char *name = row_name(row);
        if (*rows_of(evidence, name).items != row ||
            (evidence != comparison->before && rows_of(comparison->before, name).count))
            continue;
        struct subject subject = {name, .before = attendance_of(comparison->before, name),
                                  .after = attendance_of(comparison->after, name)};
        struct change change = change_of(comparison, &subject, comparison->leading);
        subject.weight = fmax(fabs(change_shift(&change)), -1);
        if (!array_extend(&comparison->subjects, &subject, 1))
            return false;
    }
    return true;
}

static int by_weight(const void *left_item, const void *right_item)
{
    const struct subject *left = left_item, *right = right_item;
    int order = COMPARE(right->weight, left->weight);
    return order ? order : strcmp(left->name, right->name);
}

static bool add_changes(struct comparison *comparison)
{
    if (!add_subjects(comparison, comparison->before) ||
        !add_subjects(comparison, comparison->after))
        return false;
    array_sort(&comparison->subjects, by_weight);
    ARRAY_FOREACH (subject, &comparison->subjects)
        ARRAY_FOREACH (column, &comparison->columns) {
            struct change change = change_of(comparison, subject, column);
            if (!array_extend(&comparison->changes, &change, 1))
                return false;
        }
    return true;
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
    choose_leading(comparison);
    warn_of_definitions(comparison);
    return !comparison->leading || add_changes(comparison) || fail_no_memory(error);
}

void comparison_free(struct comparison *comparison)
{
    array_free(&comparison->columns);
    array_free(&comparison->subjects);
    array_free(&comparison->changes);
}
