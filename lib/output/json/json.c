/* One JSON document. Rows are written as they come, so the totals come after them. */
#include "gate/redefined.h"
#include "output/formats.h"
#include "output/json/row.h"
#include "rows/run.h"

struct json_state {
    struct json_row_writer writer;
    bool has_rows;
};

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    struct json_row_writer *writer = &((struct json_state *)output->state)->writer;
    struct line *line = &writer->line;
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
    return json_row_prepare(writer, result->table, error);
}

static void add_row(struct json_row_writer *writer, const struct row *row, bool is_first)
{
    line_add(&writer->line, is_first ? "\n  {" : ",\n  {");
    json_row_add(writer, row);
    line_add(&writer->line, "}");
}

static bool write_row(struct output *output, const struct result *result, const struct row *row,
                      struct error *error)
{
    (void)result;
    struct json_state *state = output->state;
    add_row(&state->writer, row, !state->has_rows);
    state->has_rows = true;
    return line_write(&state->writer.line, output->out, error);
}

/* What the rows cover, for a gate to tell whether they are the command's whole work. */
static void add_coverage(struct line *line, const struct result *result)
{
    json_line_add(line, ",\"cut\":", json_object_new_boolean(result->is_cut));
    json_line_add(line, ",\"others_percent\":", json_from_value(result->others_percent));
    json_line_add(line, ",\"gpu_work_ns\":", json_from_value(result->gpu_work_ns));
}

static bool add_runs(struct json_row_writer *writer, const struct result *result,
                     struct error *error)
{
    line_add(&writer->line, ",\n \"runs\":[");
    for (const struct run *run = result->runs; run < result->runs + result->run_count; run++) {
        if (!json_row_prepare(writer, run->result.table, error))
            return false;
        json_line_add(&writer->line, run == result->runs ? "\n {\"capture\":" : ",\n {\"capture\":",
                      json_of_capture(&run->result.capture));
        add_coverage(&writer->line, &run->result);
        line_add(&writer->line, ",\"rows\":[");
        ARRAY_FOREACH (row, &run->rows)
            add_row(writer, row, row == run->rows.items);
        line_add(&writer->line, "]}");
    }
    line_add(&writer->line, "]");
    return true;
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    struct json_row_writer *writer = &((struct json_state *)output->state)->writer;
    struct line *line = &writer->line;
    line_add(line, "]");
    if (result->run_count && !add_runs(writer, result, error))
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

static void free_state(void *state)
{
    json_row_writer_free(&((struct json_state *)state)->writer);
}

const struct output_format json_format = {
    .name = "json",
    .state_size = sizeof(struct json_state),
    .begin = begin,
    .row = write_row,
    .end = end,
    .free_state = free_state,
};
