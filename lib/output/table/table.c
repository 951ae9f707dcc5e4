/* The format for people: what was measured, the rows, what was lost, and the verdict. */
#include "output/table/table.h"

#include "base/text.h"
#include "base/unit.h"
#include "output/formats.h"
#include "output/span_cells.h"

struct table_state {
    struct terminal terminal;
    struct series_printer series;
    struct span_table spans;
    struct run probed;
};

static void print_fact(const struct terminal *terminal, const char *label, enum style style,
                       const char *text)
{
    enum { LABEL_WIDTH = 9 };
    if (!*text)
        return;
    terminal_print(terminal, STYLE_DIM, "%-*s", LABEL_WIDTH, label);
    terminal_hang(terminal, style, LABEL_WIDTH, text);
}

static void print_capture(const struct terminal *terminal, const struct result *result)
{
    bool is_lossy = result->capture.losses.buffers || result->capture.losses.reports ||
                    !result->capture.complete;
    print_fact(terminal, "Capture", is_lossy ? STYLE_WARNING : STYLE_PLAIN,
               phrase_capture(result).text);
}

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    (void)error;
    struct terminal *terminal = &((struct table_state *)output->state)->terminal;
    *terminal = terminal_of(output->out);
    print_fact(terminal, "GPU", STYLE_BOLD, phrase_device(&result->gpu).text);
    print_fact(terminal, "Command", STYLE_PLAIN, result->command);
    print_fact(terminal, "Set", STYLE_PLAIN, result->set);
    if (!table_is_series(result->table))
        print_capture(terminal, result);
    return true;
}

static void print_row_title(const struct terminal *terminal, const struct result *result,
                            const struct row *row)
{
    char title[160] = "";
    if (row->keys.count)
        text_append(title, sizeof title, "Context %s: %s, %.1f%% of the time measured",
                    key_value(row->keys.items), quantity_duration(row->measured_ns).text,
                    100 * (double)row->measured_ns / (double)MAX(result->capture.measured_ns, 1));
    else if (!result->run_count && (row->start_ns > 0 || row->end_ns < result->capture.duration_ns))
        text_append(title, sizeof title, "From %s to %s: %s measured",
                    quantity_duration(row->start_ns).text, quantity_duration(row->end_ns).text,
                    quantity_duration(row->measured_ns).text);
    if (*title) {
        fputc('\n', terminal->out);
        terminal_paragraph(terminal, STYLE_ACCENT, 0, title);
    }
}

static bool print_row(struct output *output, const struct result *result, const struct row *row,
                      struct error *error)
{
    struct table_state *state = output->state;
    const struct terminal *terminal = &state->terminal;
    if (table_is_series(result->table))
        return series_print_row(&state->series, terminal, result, row, error);
    if (grouping_is_by_span(row->table->by))
        return span_table_add(&state->spans, terminal, result, row, error) &&
               (!row->probe || run_add(&state->probed, row, error));
    print_row_title(terminal, result, row);
    return table_print_metrics(terminal, row, error) &&
           (!row->usage || result->table->columns_were_chosen ||
            table_print_usage(terminal, row->usage, error));
}

static void print_verdict(const struct terminal *terminal, const struct verdict *verdict,
                          const struct elisions *names)
{
    if (verdict->count == 0)
        return;
    fputc('\n', terminal->out);
    terminal_paragraph(terminal, STYLE_BOLD, 0, "Verdict (a heuristic)");
    for (const struct finding *finding = verdict->findings;
         finding < verdict->findings + verdict->count; finding++) {
        terminal_paragraph(terminal, STYLE_ACCENT, 2, phrase_finding(verdict, finding, names).text);
        struct phrase advice = phrase_advice(finding);
        bool next_has_same = finding + 1 < verdict->findings + verdict->count &&
                             strcmp(advice.text, phrase_advice(finding + 1).text) == 0;
        terminal_paragraph(terminal, STYLE_PLAIN, 4, next_has_same ? "" : advice.text);
    }
}

static void print_hidden(const struct terminal *terminal, size_t count)
{
    char text[128] = "";
    if (count)
        text_append(text, sizeof text, "%zu more metric%s not fit; choose with -c, or use -f csv",
                    count, count == 1 ? " does" : "s do");
    print_fact(terminal, "Hidden", STYLE_PLAIN, text);
}

static void print_legend(const struct terminal *terminal, unsigned int items)
{
    const char *label = "Legend";
    for (unsigned int item = 0; item < LEGEND_ITEM_COUNT; item++)
        if (items >> item & 1) {
            print_fact(terminal, label, STYLE_DIM, span_legend_line(item).text);
            label = "";
        }
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    struct table_state *state = output->state;
    const struct terminal *terminal = &state->terminal;
    if (table_is_series(result->table)) {
        fputc('\n', terminal->out);
        print_capture(terminal, result);
        print_hidden(terminal, state->series.left_out);
    }
    if (!span_table_print(&state->spans, terminal, result, error))
        return false;
    if (state->spans.legend || state->spans.grid.dropped ||
        (result->hidden_rows && !table_is_series(result->table)))
        fputc('\n', terminal->out);
    print_legend(terminal, state->spans.legend);
    print_fact(terminal, "Hidden", STYLE_PLAIN, phrase_hidden_rows(result).text);
    print_hidden(terminal, state->spans.grid.dropped);
    if (!table_print_probes(&state->probed, terminal, result, error))
        return false;
    if (result->run_count && !table_print_runs(terminal, result, error))
        return false;
    const char *power_note = phrase_power_note(result, result->total);
    if (*power_note && !table_is_series(result->table))
        fputc('\n', terminal->out);
    print_fact(terminal, "Note", STYLE_PLAIN, power_note);
    print_verdict(terminal, &result->verdict, &state->spans.names);
    return true;
}

static void free_state(void *state)
{
    array_free(&((struct table_state *)state)->series.columns);
    span_table_free(&((struct table_state *)state)->spans);
    run_free(&((struct table_state *)state)->probed);
}

const struct output_format table_format = {
    .name = "table",
    .state_size = sizeof(struct table_state),
    .tells_hidden_rows = true,
    .begin = begin,
    .row = print_row,
    .end = end,
    .free_state = free_state,
};
