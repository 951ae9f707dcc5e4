/* The page's wide tables: contexts, runs and processes, one a line. */
#include <inttypes.h>

#include "base/unit.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/span_cells.h"

enum { PROCESSES_MAX = 100, COLUMNS_MAX = 512 };

struct column_choice {
    size_t count;
    size_t numbers[COLUMNS_MAX];
};

static struct column_choice choose_columns(const struct table *table, const char *sorted_by)
{
    struct column_choice shown = {0};
    if (!table->columns_were_chosen)
        shown.count = table_band(table, BAND_HEADLINE, shown.numbers);
    else
        for (; shown.count < MIN(table->column_count, LENGTH(shown.numbers)); shown.count++)
            shown.numbers[shown.count] = shown.count;
    ptrdiff_t sorted = sorted_by ? table_find(table, sorted_by) : -1;
    for (size_t i = 0; i < shown.count; i++)
        sorted = shown.numbers[i] == (size_t)sorted ? -1 : sorted;
    if (sorted >= 0 && shown.count < COLUMNS_MAX)
        shown.numbers[shown.count++] = (size_t)sorted;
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

void html_open_table(FILE *page, struct html_id id, const char *title)
{
    markup(page, "<section id=%s><h2>%s</h2><div class=wide><table><thead><tr>", id.text, title);
}

void html_close_table(FILE *page, size_t left_out, const char *option, unsigned int legend)
{
    fputs("</table></div>", page);
    for (unsigned int item = 0; item < LEGEND_ITEM_COUNT; item++)
        if (legend >> item & 1)
            markup(page, "<p class=note>%s</p>", span_legend_line(item).text);
    if (left_out)
        fprintf(page, "<p class=note>%zu more %s left out; %s has them all.</p>", left_out,
                left_out == 1 ? "is" : "are", option);
    fputs("</section>\n", page);
}

void html_print_groups(FILE *page, const struct result *result, const struct kept_rows *groups)
{
    if (groups->rows.count == 0)
        return;
    const struct table *table = result->table;
    const char *name = table->by == BY_TOTAL ? "window" : groupings[table->by].name;
    char title[32];
    snprintf(title, sizeof title, "By %s", name);
    html_open_table(page, html_id(result, "groups"), title);
    markup(page, table_is_series(table) ? "<th>%s<th>from<th>measured" : "<th>%s<th>measured",
           name);
    struct column_choice shown = choose_columns(table, result->choice.sort);
    print_metric_headings(page, table, &shown);
    ARRAY_FOREACH (kept, &groups->rows) {
        const struct row *row = *kept;
        markup(page, "<tr><th>%s", keys_label(&row->keys).text);
        if (table_is_series(table))
            markup(page, "<td>%s", quantity_duration(row->start_ns).text);
        print_metric_cells(page, table, &shown, row);
    }
    html_close_table(page, groups->left_out, "-f json", 0);
}

void html_print_runs(FILE *page, const struct result *result)
{
    if (result->run_count == 0)
        return;
    html_open_table(page, html_id(result, "runs"), "Runs");
    fputs("<th>run<th>measured", page);
    struct column_choice shown = choose_columns(result->total->table, NULL);
    print_metric_headings(page, result->total->table, &shown);
    for (size_t i = 0; i < result->run_count; i++) {
        const struct result *run = &result->runs[i].result;
        fprintf(page, "<tr><th>%zu", i + 1);
        print_metric_cells(page, result->total->table, &shown, run->total);
    }
    html_close_table(page, 0, NULL, 0);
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

void html_print_processes(FILE *page, const struct result *result)
{
    const struct reading *usage = result->total->usage;
    if (!usage || usage->processes.count == 0)
        return;
    html_open_table(page, html_id(result, "processes"), "Processes");
    fputs("<th>name<th>pid", page);
    for (size_t i = 0; i < usage->engine_count; i++)
        markup(page, "<th>%s", usage->engines[i].name);
    fputs("<th>resident<tbody>\n", page);
    size_t shown = MIN(usage->processes.count, PROCESSES_MAX);
    for (size_t i = 0; i < shown; i++)
        print_process(page, usage, &usage->processes.items[i]);
    html_close_table(page, usage->processes.count - shown, "-f json", 0);
}
