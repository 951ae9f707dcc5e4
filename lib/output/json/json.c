/* One JSON document. Rows are written as they come, so the totals come after them. */
#include "gate/redefined.h"
#include "output/formats.h"
#include "output/json/row.h"
#include "rows/run.h"

/* What waits for the last GPU's rows. */
struct json_state {
    struct line first_summary, streams;
    struct json_object *findings;
    uint64_t hidden_rows;
};

struct json_gpu {
    struct json_names names;
    struct warnings warnings;
};

/* `before`, then the members that describe its columns. */
static void add_units(struct line *line, const char *before, const struct table *table)
{
    json_line_add(line, before, json_of_units(table));
    struct json_object *scaled = json_of_scaled(table);
    if (scaled && !json_object_array_length(scaled))
        json_object_put(scaled);
    else
        json_line_add(line, ",\"scaled\":", scaled);
}

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    struct line *line = &output->line;
    const struct table *table = &output->joint.table;
    if (result->gpu_number == 0) {
        json_line_add(line, "{\"schema\":", json_object_new_string(JSON_SCHEMA_NAME));
        json_line_add(line, ",\n \"device\":", json_of_device(&result->gpu));
        json_line_add(line, ",\n \"command\":", json_text_or_null(result->command));
        json_line_add(line, ",\n \"provenance\":", json_of_provenance(result));
        json_line_add(line, ",\n \"set\":", json_text_or_null(result->set));
    }
    if (result_is_of_last_gpu(result)) {
        add_units(line, ",\n \"units\":", table);
        json_line_add(line, ",\n \"by\":", json_object_new_string(groupings[table->by].name));
        json_line_add(line, ",\n \"interval_ns\":",
                      table->interval_ns ? json_object_new_int64(table->interval_ns) : NULL);
        line_add(line, ",\n \"rows\":[");
    }
    struct json_gpu *own = output_gpu_state(output, result);
    return json_names_spell_gpu(&own->names, result, error) &&
           json_names_spell(&own->names, result->table, error);
}

static void add_row(struct line *line, const struct json_names *names, const struct row *row,
                    bool is_first)
{
    line_add(line, is_first ? "\n  {" : ",\n  {");
    json_row_add(line, names, row);
    line_add(line, "}");
}

static bool write_row(struct output *output, const struct result *result, const struct row *row,
                      struct error *error)
{
    const struct json_gpu *own = output_gpu_state(output, result);
    add_row(&output->line, &own->names, row, output->rows == 0);
    return line_write(&output->line, output->out, error);
}

/* What the rows cover, for a gate to tell whether they are the command's whole work. */
static void add_coverage(struct line *line, const struct result *result)
{
    json_line_add(line, ",\"cut\":", json_object_new_boolean(result->is_cut));
    json_line_add(line, ",\"others_percent\":", json_from_value(result->others_percent));
    json_line_add(line, ",\"gpu_work_ns\":", json_from_value(result->gpu_work_ns));
}

static bool add_total(struct line *line, struct json_names *names, const struct row *total,
                      struct error *error)
{
    if (!json_names_spell(names, total->table, error))
        return false;
    add_units(line, ",\n \"total\":{\"units\":", total->table);
    line_add(line, ",");
    json_row_add(line, names, total);
    line_add(line, "}");
    return true;
}

static bool add_runs(struct line *line, struct json_names *names, const struct result *result,
                     struct error *error)
{
    line_add(line, ",\n \"runs\":[");
    for (size_t i = 0; i < result->run_count; i++) {
        const struct run *run = &result->runs[i];
        if (!json_names_spell(names, run->result.table, error))
            return false;
        json_line_add(line, i ? ",\n {\"capture\":" : "\n {\"capture\":",
                      json_of_capture(&run->result.capture));
        add_coverage(line, &run->result);
        line_add(line, ",\"rows\":[");
        ARRAY_FOREACH (row, &run->rows)
            add_row(line, names, row, row == run->rows.items);
        line_add(line, "]");
        if (grouping_is_by_span(result->table->by) &&
            !add_total(line, names, run->result.total, error))
            return false;
        line_add(line, "}");
    }
    line_add(line, "]");
    return true;
}

/* Beside spans there is a total, so that one baseline serves rules on them and on the whole run. */
static bool add_summary(struct line *line, struct json_names *names, const struct result *result,
                        bool is_stream, struct error *error)
{
    bool is_by_span = grouping_is_by_span(result->table->by);
    /* A reader of one GPU takes a name's rows for repeats, unless `runs` says that there are none.
     */
    bool has_runs = result->run_count || (!is_stream && is_by_span && result->gpu_count > 1);
    if (((is_stream || is_by_span) && !add_total(line, names, result->total, error)) ||
        (has_runs && !add_runs(line, names, result, error)))
        return false;
    json_line_add(line, ",\n \"capture\":", json_of_capture(&result->capture));
    add_coverage(line, result);
    if (!is_stream)
        json_line_add(line, ",\n \"definitions\":", json_object_new_int(METRIC_DEFINITIONS));
    json_line_add(line, ",\n \"period_ns\":",
                  result->period_ns > 0 ? json_object_new_int64(result->period_ns) : NULL);
    return true;
}

static bool add_stream(struct line *line, struct json_names *names, const struct result *result,
                       struct error *error)
{
    line_add(line, result->gpu_number ? ",\n {" : ",\n \"streams\":[\n {");
    line_add_line(line, &names->gpu);
    json_line_add(line, "\"device\":", json_of_device(&result->gpu));
    json_line_add(line, ",\n \"set\":", json_text_or_null(result->set));
    add_units(line, ",\n \"units\":", result->table);
    line_add_number(line, ",\n \"hidden_rows\":", (int64_t)result->hidden_rows);
    if (!add_summary(line, names, result, true, error))
        return false;
    json_line_add(line, ",\n \"verdict\":", json_push_findings(json_object_new_array(), result));
    json_line_add(line, ",\n \"warnings\":", json_of_warnings(&result->warnings));
    line_add(line, result_is_of_last_gpu(result) ? "}]" : "}");
    return true;
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    struct json_state *state = output->state;
    struct json_gpu *own = output_gpu_state(output, result);
    own->warnings = result->warnings;
    state->hidden_rows += result->hidden_rows;
    if (!state->findings && !(state->findings = json_object_new_array()))
        return fail_no_memory(error);
    json_push_findings(state->findings, result);
    return (result->gpu_number ||
            add_summary(&state->first_summary, &own->names, result, false, error)) &&
           (!result->gpu_count || add_stream(&state->streams, &own->names, result, error));
}

static struct json_object *json_of_all_warnings(const struct output *output)
{
    struct warning_source *sources = calloc(output->gpus.count, sizeof *sources);
    if (!sources)
        return NULL;
    for (size_t i = 0; i < output->gpus.count; i++) {
        const struct output_gpu *gpu = &output->gpus.items[i];
        sources[i] = (struct warning_source){gpu->gpu.address,
                                             &((const struct json_gpu *)gpu->state)->warnings};
    }
    struct warnings all = {0};
    warnings_gather(&all, sources, output->gpus.count);
    free(sources);
    return json_of_warnings(&all);
}

static bool finish(struct output *output, struct error *error)
{
    struct json_state *state = output->state;
    struct line *line = &output->line;
    struct json_object *warnings = json_of_all_warnings(output);
    line->out_of_memory |= !warnings;
    line_add_number(line, "],\n \"hidden_rows\":", (int64_t)state->hidden_rows);
    line_add_line(line, &state->first_summary);
    line_add_line(line, &state->streams);
    json_line_add(line, ",\n \"verdict\":", json_object_get(state->findings));
    json_line_add(line, ",\n \"warnings\":", warnings);
    line_add(line, "}\n");
    return line_write(line, output->out, error);
}

static void free_state(void *opaque)
{
    struct json_state *state = opaque;
    array_free(&state->first_summary.text);
    array_free(&state->streams.text);
    json_object_put(state->findings);
}

static void free_gpu_state(void *own)
{
    json_names_free(&((struct json_gpu *)own)->names);
}

const struct output_format json_format = {
    .name = "json",
    .state_size = sizeof(struct json_state),
    .gpu_state_size = sizeof(struct json_gpu),
    .tells_hidden_rows = true,
    .begin = begin,
    .row = write_row,
    .end = end,
    .finish = finish,
    .free_state = free_state,
    .free_gpu_state = free_gpu_state,
};
