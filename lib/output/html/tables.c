/* The page's wide tables: kernels, groups, runs and processes, one a line. */
#include <inttypes.h>

#include "base/unit.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/phrases.h"
#include "output/span_choice.h"

enum { PROCESSES_MAX = 100 };

static struct column_choice choose_columns(const struct table *table, bool for_spans)
{
    if (for_spans && !table->columns_were_chosen)
        return span_choice(table);
    struct column_choice shown = {0};
    if (!table->columns_were_chosen)
        shown.count = table_band(table, BAND_HEADLINE, shown.numbers);
    else
        for (; shown.count < MIN(table->column_count, LENGTH(shown.numbers)); shown.count++)
            shown.numbers[shown.count] = shown.count;
    return shown;
}

static void print_metric_headings(FILE *page, const struct table *table,
                                  const struct column_choice *shown)
{
    for (size_t i = 0; i < shown->count; i++)
        markup(page, "<th>%s", table->columns[shown->numbers[i]].name);
    fputs("<tbody>\n", page);
}

/* The row may be of another run, with fewer columns. */
static void print_metric_cells(FILE *page, const struct table *table,
                               const struct column_choice *shown, const struct row *row)
{
    if (!row_name(row))
        markup(page, "<td>%s", quantity_duration(row->measured_ns).text);
    for (size_t i = 0; i < shown->count; i++) {
        const struct column *column = &table->columns[shown->numbers[i]];
        markup(page, "<td>%s",
               quantity_text(row_value(row, column->name), unit_find(column->unit)).text);
        struct phrase spread = phrase_row_spread(row, shown->numbers[i]);
        if (*spread.text)
            markup(page, " <small>%s</small>", spread.text);
    }
    fputc('\n', page);
}

static void open_table(FILE *page, const char *id, const char *title, const char *first_heading)
{
    markup(page, "<section id=%s><h2>%s</h2><div class=wide><table><thead><tr><th>%s", id, title,
           first_heading);
}

static void close_table(FILE *page, size_t left_out, const char *option)
{
    fputs("</table></div>", page);
    if (left_out)
        fprintf(page, "<p class=note>%zu more %s left out; %s has them all.</p>", left_out,
                left_out == 1 ? "is" : "are", option);
    fputs("</section>\n", page);
}

static int64_t span_time(const struct row *row, enum span_metric metric)
{
    return (int64_t)MIN(row_value(row, span_metrics[metric].column.name).integer, INT64_MAX);
}

void html_print_kernels(FILE *page, const struct first_rows *kernels, double all_ns)
{
    if (kernels->kept.rows.count == 0)
        return;
    open_table(page, "kernels", "Kernels", "kernel");
    fputs("<th>count<th>total<th>share<th>mean<th>shortest<th>longest<tbody>\n", page);
    ARRAY_FOREACH (row, &kernels->kept.rows) {
        int64_t total_ns = span_time(row, METRIC_TOTAL_TIME);
        markup_row_name(page, row_name(row));
        markup(
            page, "<td>%s<td>%s<td>%s<td>%s<td>%s<td>%s\n", phrase_row_count(row).text,
            quantity_duration(total_ns).text,
            quantity_text(value_real(100 * (double)total_ns / all_ns), unit_find("percent")).text,
            quantity_duration(total_ns / (int64_t)row->count).text,
            quantity_duration(span_time(row, METRIC_MIN_TIME)).text,
            quantity_duration(span_time(row, METRIC_MAX_TIME)).text);
    }
    close_table(page, kernels->left_out, "--by kernel");
}

static void print_samples(FILE *page, const struct row *row)
{
    fprintf(page, "<td>%" PRIu64 "<td>", row->samples);
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++)
        if (row_has_flag(row, flag))
            markup(page, "%s ", row_flag_names[flag]);
}

void html_print_groups(FILE *page, const struct result *result, const struct first_rows *groups)
{
    if (groups->kept.rows.count == 0)
        return;
    bool is_by_span = grouping_is_by_span(result->table->by);
    char title[32];
    snprintf(title, sizeof title, "By %s", groupings[result->table->by].name);
    open_table(page, "groups", title, groupings[result->table->by].name);
    fputs(is_by_span ? "<th>count" : "", page);
    fputs(spans_show_samples(result) ? "<th>samples<th>flags" : "", page);
    fputs(table_is_series(result->table) ? "<th>from" : "", page);
    fputs(is_by_span ? "" : "<th>measured", page);
    struct column_choice shown = choose_columns(result->table, is_by_span);
    print_metric_headings(page, result->table, &shown);
    ARRAY_FOREACH (row, &groups->kept.rows) {
        markup_row_name(page, keys_label(&row->keys).text);
        if (row_name(row))
            markup(page, "<td>%s", phrase_row_count(row).text);
        if (spans_show_samples(result))
            print_samples(page, row);
        if (table_is_series(result->table))
            markup(page, "<td>%s", quantity_duration(row->start_ns).text);
        print_metric_cells(page, result->table, &shown, row);
    }
    close_table(page, groups->left_out, "-f json");
}

void html_print_runs(FILE *page, const struct result *result)
{
    if (result->run_count == 0)
        return;
    open_table(page, "runs", "Runs", "run");
    fputs("<th>measured", page);
    struct column_choice shown = choose_columns(result->total->table, false);
    print_metric_headings(page, result->total->table, &shown);
    for (size_t i = 0; i < result->run_count; i++) {
        const struct result *run = &result->runs[i].result;
        fprintf(page, "<tr><th>%zu", i + 1);
        print_metric_cells(page, result->total->table, &shown, run->total);
    }
    close_table(page, 0, NULL);
}

static void print_process(FILE *page, const struct reading *usage,
                          const struct process_reading *process)
{
    markup(page, "<tr><th>%s%s", process->name, process->profiled ? " (profiled)" : "");
    fprintf(page, "<td>%" PRIu32, process->pid);
    for (size_t i = 0; i < usage->engine_count; i++)
        markup(page, "<td>%s", quantity_text(process->busy_percent[i], unit_find("percent")).text);
    fputs("<td>", page);
    for (const struct memory_reading *memory = process->memory;
         memory < process->memory + process->region_count; memory++)
        if (memory->resident_bytes.kind == VALUE_INTEGER)
            markup(page, "<div>%s <small>%s</small></div>",
                   quantity_size(memory->resident_bytes.integer).text, memory->region);
    fputc('\n', page);
}

void html_print_processes(FILE *page, const struct reading *usage)
{
    if (!usage || usage->processes.count == 0)
        return;
    open_table(page, "processes", "Processes", "name");
    fputs("<th>pid", page);
    for (size_t i = 0; i < usage->engine_count; i++)
        markup(page, "<th>%s", usage->engines[i].name);
    fputs("<th>resident<tbody>\n", page);
    size_t shown = MIN(usage->processes.count, PROCESSES_MAX);
    for (size_t i = 0; i < shown; i++)
        print_process(page, usage, &usage->processes.items[i]);
    close_table(page, usage->processes.count - shown, "-f json");
}
