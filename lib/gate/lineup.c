#include "gate/lineup.h"

#include "gate/estimates.h"
#include "gate/redefined.h"
#include "rows/selection.h"
#include "rows/span_metrics.h"

const char *evidence_emptiness(const struct evidence *evidence)
{
    ARRAY_FOREACH (row, &evidence->run.rows)
        if (!evidence_row_is_empty(evidence, row))
            return NULL;
    return *evidence->no_data ? evidence->no_data : "it has no samples";
}

void evidence_warn_of_gaps(const struct evidence *evidence, struct warnings *warnings,
                           enum warning_id id)
{
    const char *const gaps[] = {evidence_emptiness(evidence), evidence_loss(evidence),
                                evidence_incompleteness(evidence), evidence_partiality(evidence)};
    for (size_t i = 0; i < LENGTH(gaps); i++)
        if (gaps[i])
            warnings_add(warnings, id, "%s lacks data: %s", evidence->file_name, gaps[i]);
    char reason[REASON_SIZE];
    if (evidence_hides_rows(evidence, reason))
        warnings_add(warnings, id, "%s, so a name that it lacks may have run", reason);
}

struct row_range evidence_rows_named(const struct evidence *evidence, const char *name)
{
    return row_index_find(&evidence->by_name, name ? name : "");
}

struct attendance evidence_attendance(const struct evidence *evidence, const char *name)
{
    struct row_range rows = evidence_rows_named(evidence, name);
    if (evidence->hidden_rows && rows.count < evidence->repeats)
        return (struct attendance){ROW_PERHAPS_HIDDEN, 0};
    struct attendance attendance = {rows.count ? ROW_PRESENT : ROW_ABSENT, 0};
    ARRAY_FOREACH (row, &rows)
        attendance.count += (double)(*row)->count / (double)evidence->repeats;
    return attendance;
}

struct moments evidence_figure(const struct evidence *evidence, const char *name,
                               const struct column *column)
{
    const struct table *table = evidence->run.result.table;
    bool is_present = evidence_attendance(evidence, name).presence == ROW_PRESENT;
    ptrdiff_t own = is_present ? table_find(table, column->name) : -1;
    if (own < 0)
        return (struct moments){0};
    double factor = column_factor(&table->columns[own], column);
    struct estimates estimates = {0};
    struct row_range rows = evidence_rows_named(evidence, name);
    ARRAY_FOREACH (row, &rows)
        if (!isnan(factor) && value_known((*row)->values[own]) &&
            !evidence_row_is_empty(evidence, *row))
            estimates_add(&estimates, *row, (size_t)own, factor);
    return estimates_figure(estimates, column,
                            name ? evidence->repeats - MIN(rows.count, evidence->repeats) : 0);
}

static void warn_of_neighbours(struct lineup *lineup)
{
    const struct evidence *previous = NULL;
    char reason[REASON_SIZE];
    ARRAY_FOREACH (run, &lineup->runs) {
        if (evidence_emptiness(*run))
            continue;
        if (previous && evidence_gpus_differ(previous, *run, reason))
            warnings_add(&lineup->warnings, WARN_OTHER_GPU, "%s", reason);
        if (previous && evidence_mixes_simulation(previous, *run, reason))
            warnings_add(&lineup->warnings, WARN_SIMULATED, "%s", reason);
        if (previous && (evidence_mixes_probes(previous, *run, reason) ||
                         evidence_mixes_replays(previous, *run, reason)))
            warnings_add(&lineup->warnings, WARN_PROBED, "%s", reason);
        previous = *run;
    }
}

static void warn_of_definitions(struct lineup *lineup)
{
    struct definitions_met met = {0};
    ARRAY_FOREACH (run, &lineup->runs)
        ARRAY_FOREACH (row, &(*run)->run.rows)
            definitions_meet(&met, *run, row);
    char reason[REASON_SIZE];
    ARRAY_FOREACH (column, &lineup->columns)
        if (definitions_differ(&met, column, reason))
            warnings_add(&lineup->warnings, WARN_REDEFINED, "%s", reason);
}

static bool add_columns(struct lineup *lineup, const struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        if (column_find(lineup->columns.items, lineup->columns.count, column->name) < 0 &&
            !array_extend(&lineup->columns, column, 1))
            return false;
    }
    return true;
}

static bool select_columns(struct lineup *lineup, const char *const *metrics, size_t metric_count,
                           struct error *error)
{
    __typeof__(lineup->columns) all = lineup->columns;
    memset(&lineup->columns, 0, sizeof all);
    selection picked = {0};
    bool selected = selection_make(&picked, all.items, all.count,
                                   (struct metric_choice){metrics, metric_count, false}, error);
    ARRAY_FOREACH (index, &picked)
        selected = selected &&
                   (array_extend(&lineup->columns, &all.items[*index], 1) || fail_no_memory(error));
    array_free(&picked);
    array_free(&all);
    return selected;
}

static void choose_leading(struct lineup *lineup)
{
    __typeof__(lineup->columns) *columns = &lineup->columns;
    ptrdiff_t time =
        column_find(columns->items, columns->count, span_metrics[METRIC_TOTAL_TIME].column.name);
    if (!columns->count)
        return;
    lineup->leading = &columns->items[time < 0 || lineup->columns_were_chosen ? 0 : time];
    if (lineup_is_brief(lineup)) {
        *columns->items = *lineup->leading;
        columns->count = 1;
        lineup->leading = columns->items;
    }
}

bool lineup_settle(struct lineup *lineup, const char *const *metrics, size_t metric_count,
                   struct error *error)
{
    warn_of_neighbours(lineup);
    for (size_t i = 0; i < lineup->runs.count; i++)
        if (!add_columns(lineup, lineup->runs.items[i]->run.result.table))
            return fail_no_memory(error);
    lineup->columns_were_chosen = metric_count > 0;
    if (metric_count && !select_columns(lineup, metrics, metric_count, error))
        return false;
    choose_leading(lineup);
    warn_of_definitions(lineup);
    return true;
}

enum simulated lineup_simulated(const struct lineup *lineup)
{
    enum simulated all = SIMULATED_NO;
    ARRAY_FOREACH (run, &lineup->runs) {
        enum simulated own = (*run)->run.result.gpu.simulated;
        if (all != SIMULATED_YES && own != SIMULATED_NO && !evidence_emptiness(*run))
            all = own;
    }
    return all;
}

void lineup_free(struct lineup *lineup)
{
    array_free(&lineup->runs);
    array_free(&lineup->columns);
}
