/* The format for people: what was measured, the rows, what was lost, and the verdict. */
#include "output/table/table.h"

#include "base/text.h"
#include "base/unit.h"
#include "output/formats.h"
#include "output/span_cells.h"

struct table_state {
    struct terminal terminal;
    struct series_printer series;
    FILE *endings; /* of a series, in memory: they wait for the last GPU's last row */
    char *endings_text;
    size_t endings_size;
};

struct gpu_section {
    bool has_heading;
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

static void print_heading(const struct terminal *terminal, const struct result *result)
{
    print_fact(terminal, "GPU", STYLE_BOLD, phrase_device(&result->gpu).text);
    print_fact(terminal, "Command", STYLE_PLAIN, result->gpu_number ? "" : result->command);
    print_fact(terminal, "Label", STYLE_PLAIN, result->gpu_number ? "" : result->provenance.label);
    print_fact(terminal, "Set", STYLE_PLAIN, result->set);
}

/* The GPUs share the table of a series. Other rows stand in a section for each. */
static struct gpu_section *open_section(struct output *output, const struct result *result)
{
    const struct terminal *terminal = &((struct table_state *)output->state)->terminal;
    struct gpu_section *section = output_gpu_state(output, result);
    if (!section->has_heading && !table_is_series(result->table)) {
        fputs(result->gpu_number ? "\n\n" : "", terminal->out);
        print_heading(terminal, result);
        print_capture(terminal, result);
    }
    section->has_heading = true;
    return section;
}

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    struct table_state *state = output->state;
    state->terminal = terminal_of(output->out);
    if (!table_is_series(result->table))
        return true;
    print_heading(&state->terminal, result);
    return state->endings ||
           (state->endings = open_memstream(&state->endings_text, &state->endings_size)) ||
           fail_no_memory(error);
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
    struct gpu_section *section = open_section(output, result);
    if (table_is_series(result->table))
        return series_print_row(&state->series, terminal, output, result, row, error);
    if (grouping_is_by_span(row->table->by))
        return span_table_add(&section->spans, terminal, result, row, error) &&
               (!row->probe || run_add(&section->probed, row, error));
    print_row_title(terminal, result, row);
    return table_print_metrics(terminal, result, row, error) &&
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

static void print_note(const struct terminal *terminal, const struct result *result)
{
    const char *power_note = phrase_power_note(result, result->total);
    if (*power_note && !table_is_series(result->table))
        fputc('\n', terminal->out);
    print_fact(terminal, "Note", STYLE_PLAIN, power_note);
}

static void end_series(const struct table_state *state, const struct result *result)
{
    struct terminal terminal = state->terminal;
    terminal.out = state->endings;
    fputc('\n', terminal.out);
    if (result->gpu_count)
        print_fact(&terminal, "GPU", STYLE_BOLD, phrase_device(&result->gpu).text);
    print_capture(&terminal, result);
    print_fact(&terminal, "Coverage", STYLE_PLAIN, phrase_coverage(result->total).text);
    print_hidden(&terminal, result->gpu_number ? 0 : state->series.left_out);
    print_fact(&terminal, "Hidden", STYLE_PLAIN, phrase_hidden_rows(result).text);
    print_note(&terminal, result);
    print_verdict(&terminal, &result->verdict, NULL);
}

static bool end_section(struct gpu_section *section, const struct terminal *terminal,
                        const struct result *result, struct error *error)
{
    struct span_table *spans = &section->spans;
    if (!span_table_print(spans, terminal, result, error))
        return false;
    struct phrase coverage = {""};
    if (grouping_is_by_span(result->table->by) && !groupings[result->table->by].lacks_counters)
        coverage = phrase_coverage(result->total);
    if (spans->legend || spans->grid.dropped || result->hidden_rows || *coverage.text)
        fputc('\n', terminal->out);
    print_fact(terminal, "Coverage", STYLE_PLAIN, coverage.text);
    print_legend(terminal, spans->legend);
    print_fact(terminal, "Hidden", STYLE_PLAIN, phrase_hidden_rows(result).text);
    print_hidden(terminal, spans->grid.dropped);
    if (!table_print_probes(&section->probed, terminal, result, error) ||
        (result->run_count && !table_print_runs(terminal, result, error)))
        return false;
    print_note(terminal, result);
    print_verdict(terminal, &result->verdict, &spans->names);
    return true;
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    struct table_state *state = output->state;
    if (!table_is_series(result->table))
        return end_section(open_section(output, result), &state->terminal, result, error);
    end_series(state, result);
    return true;
}

static bool finish(struct output *output, struct error *error)
{
    struct table_state *state = output->state;
    if (!state->endings)
        return true;
    if (fflush(state->endings) != 0 || ferror(state->endings))
        return fail_no_memory(error);
    fputs(state->endings_text, output->out);
    return true;
}

static void free_state(void *opaque)
{
    struct table_state *state = opaque;
    array_free(&state->series.columns);
    if (state->endings)
        fclose(state->endings);
    free(state->endings_text);
}

static void free_section(void *opaque)
{
    struct gpu_section *section = opaque;
    span_table_free(&section->spans);
    run_free(&section->probed);
}

const struct output_format table_format = {
    .name = "table",
    .state_size = sizeof(struct table_state),
    .gpu_state_size = sizeof(struct gpu_section),
    .tells_hidden_rows = true,
    .begin = begin,
    .row = print_row,
    .end = end,
    .finish = finish,
    .free_state = free_state,
    .free_gpu_state = free_section,
};
