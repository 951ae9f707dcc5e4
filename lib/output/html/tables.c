/* The page's wide tables: groups, runs and processes, one a line. */
#include <inttypes.h>

#include "base/unit.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/phrases.h"
#include "output/span_choice.h"

enum { PROCESSES_MAX = 100 };

static struct column_choice choose_columns(const struct result *result, bool for_spans)
{
    if (for_spans && !result->columns_were_chosen)
        return span_choice(result);
    struct column_choice shown = {0};
    if (!result->columns_were_chosen)
        shown.count = headline_columns(result, shown.numbers);
    else
        for (; shown.count < MIN(result->column_count, LENGTH(shown.numbers)); shown.count++)
            shown.numbers[shown.count] = shown.count;
    return shown;
}

static void print_metric_headings(FILE *page, const struct result *result,
                                  const struct column_choice *shown)
{
    for (size_t i = 0; i < shown->count; i++)
        markup(page, "<th>%s", result->columns[shown->numbers[i]].name);
    fputs("<tbody>\n", page);
}

/* Under the headings of `result`, the values of a row of `source`. */
static void print_metric_cells(FILE *page, const struct result *result,
                               const struct column_choice *shown, const struct result *source,
                               const struct row *row)
{
    if (!row->name)
        markup(page, "<td>%s", quantity_duration(row->measured_ns).text);
    for (size_t i = 0; i < shown->count; i++) {
        const struct column *column = &result->columns[shown->numbers[i]];
        markup(page, "<td>%s",
               quantity_text(row_value(source, row, column->name), unit_find(column->unit)).text);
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

static void close_table(FILE *page, size_t left_out)
{
    fputs("</table></div>", page);
    if (left_out)
        fprintf(page, "<p class=note>%zu more %s left out; -f json has them all.</p>", left_out,
                left_out == 1 ? "is" : "are");
    fputs("</section>\n", page);
}

static void print_samples(FILE *page, const struct row *row)
{
    fprintf(page, "<td>%" PRIu64 "<td>", row->samples);
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++)
        if (row_has_flag(row, flag))
            markup(page, "%s ", row_flag_names[flag]);
}

void html_print_groups(FILE *page, const struct result *result, const struct run *groups,
                       size_t left_out)
{
    if (groups->rows.count == 0)
        return;
    char title[32];
    snprintf(title, sizeof title, "By %s", grouping_names[result->by]);
    open_table(page, "groups", title, grouping_names[result->by]);
    fputs(groups->rows.items->name ? "<th>count" : "", page);
    fputs(spans_show_samples(result) ? "<th>samples<th>flags" : "", page);
    fputs(result->interval_ns ? "<th>from" : "", page);
    fputs(groups->rows.items->name ? "" : "<th>measured", page);
    struct column_choice shown = choose_columns(result, grouping_is_by_span(result->by));
    print_metric_headings(page, result, &shown);
    ARRAY_FOREACH (row, &groups->rows) {
        markup_row_name(page, row->name ? row->name : context_name(row->context).text);
        if (row->name)
            markup(page, "<td>%s", phrase_row_count(row).text);
        if (spans_show_samples(result))
            print_samples(page, row);
        if (result->interval_ns)
            markup(page, "<td>%s", quantity_duration(row->start_ns).text);
        print_metric_cells(page, result, &shown, result, row);
    }
    close_table(page, left_out);
}

void html_print_runs(FILE *page, const struct result *result)
{
    if (result->run_count == 0)
        return;
    open_table(page, "runs", "Runs", "run");
    fputs("<th>measured", page);
    struct column_choice shown = choose_columns(result, false);
    print_metric_headings(page, result, &shown);
    for (size_t i = 0; i < result->run_count; i++) {
        const struct result *run = &result->runs[i].result;
        fprintf(page, "<tr><th>%zu", i + 1);
        print_metric_cells(page, result, &shown, run, run->total);
    }
    close_table(page, 0);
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
    close_table(page, usage->processes.count - shown);
}
