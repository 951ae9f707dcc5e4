/* One JSON document. Rows are written as they come, so the totals come after them. */
#include "gate/redefined.h"
#include "output/formats.h"
#include "output/json/row.h"
#include "rows/run.h"

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    struct line *line = &output->line;
    json_line_add(line, "{\"schema\":", json_object_new_string(JSON_SCHEMA_NAME));
    json_line_add(line, ",\n \"device\":", json_of_device(&result->gpu));
    json_line_add(line, ",\n \"command\":", json_text_or_null(result->command));
    json_line_add(line, ",\n \"set\":", json_text_or_null(result->set));
    json_line_add(line, ",\n \"units\":", json_of_units(result->table));
    json_line_add(line, ",\n \"by\":", json_object_new_string(groupings[result->table->by].name));
    json_line_add(line, ",\n \"interval_ns\":",
                  result->table->interval_ns ? json_object_new_int64(result->table->interval_ns)
                                             : NULL);
    line_add(line, ",\n \"rows\":[");
    return json_names_spell(output->state, result->table, error);
}

static void add_row(struct output *output, const struct row *row, bool is_first)
{
    line_add(&output->line, is_first ? "\n  {" : ",\n  {");
    json_row_add(&output->line, output->state, row);
    line_add(&output->line, "}");
}

static bool write_row(struct output *output, const struct result *result, const struct row *row,
                      struct error *error)
{
    (void)result;
    add_row(output, row, output->rows == 0);
    return line_write(&output->line, output->out, error);
}

/* What the rows cover, for a gate to tell whether they are the command's whole work. */
static void add_coverage(struct line *line, const struct result *result)
{
    json_line_add(line, ",\"cut\":", json_object_new_boolean(result->is_cut));
    json_line_add(line, ",\"others_percent\":", json_from_value(result->others_percent));
    json_line_add(line, ",\"gpu_work_ns\":", json_from_value(result->gpu_work_ns));
}

/* So that one baseline serves rules on the spans and on the whole run. */
static bool add_total(struct output *output, const struct result *result, struct error *error)
{
    if (!grouping_is_by_span(result->table->by))
        return true;
    if (!json_names_spell(output->state, result->total->table, error))
        return false;
    json_line_add(&output->line, ",\n \"total\":{\"units\":", json_of_units(result->total->table));
    line_add(&output->line, ",");
    json_row_add(&output->line, output->state, result->total);
    line_add(&output->line, "}");
    return true;
}

static bool add_runs(struct output *output, const struct result *result, struct error *error)
{
    line_add(&output->line, ",\n \"runs\":[");
    for (const struct run *run = result->runs; run < result->runs + result->run_count; run++) {
        if (!json_names_spell(output->state, run->result.table, error))
            return false;
        json_line_add(&output->line, run == result->runs ? "\n {\"capture\":" : ",\n {\"capture\":",
                      json_of_capture(&run->result.capture));
        add_coverage(&output->line, &run->result);
        line_add(&output->line, ",\"rows\":[");
        ARRAY_FOREACH (row, &run->rows)
            add_row(output, row, row == run->rows.items);
        line_add(&output->line, "]");
        if (!add_total(output, &run->result, error))
            return false;
        line_add(&output->line, "}");
    }
    line_add(&output->line, "]");
    return true;
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    struct line *line = &output->line;
    line_add_number(line, "],\n \"hidden_rows\":", (int64_t)result->hidden_rows);
    if (!add_total(output, result, error) ||
        (result->run_count && !add_runs(output, result, error)))
        return false;
    json_line_add(line, ",\n \"capture\":", json_of_capture(&result->capture));
    add_coverage(line, result);
    json_line_add(line, ",\n \"definitions\":", json_object_new_int(METRIC_DEFINITIONS));
    json_line_add(line, ",\n \"period_ns\":",
                  result->period_ns > 0 ? json_object_new_int64(result->period_ns) : NULL);
    json_line_add(line, ",\n \"verdict\":", json_of_verdict(&result->verdict));
    json_line_add(line, ",\n \"warnings\":", json_of_warnings(&result->warnings));
    line_add(line, "}\n");
    return line_write(line, output->out, error);
}

static void free_state(void *names)
{
    json_names_free(names);
}

const struct output_format json_format = {
    .name = "json",
    .state_size = sizeof(struct json_names),
    .tells_hidden_rows = true,
    .begin = begin,
    .row = write_row,
    .end = end,
    .free_state = free_state,
};
