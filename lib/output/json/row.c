#include "output/json/row.h"

void json_line_add(struct line *line, const char *before, struct json_object *object)
{
    line_add(line, before);
    line_add(line, json_line(object));
    json_object_put(object);
}

bool json_names_spell_gpu(struct json_names *names, const struct result *result,
                          struct error *error)
{
    names->gpu.text.count = 0;
    if (result->gpu_count) {
        json_line_add(&names->gpu, "\"gpu\":", json_object_new_string(result->gpu.address));
        line_add(&names->gpu, ",");
    }
    return !names->gpu.out_of_memory || fail_no_memory(error);
}

bool json_names_spell(struct json_names *names, const struct table *table, struct error *error)
{
    names->spelled.text.count = names->ends.count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        json_line_add(&names->spelled, i ? "," : "",
                      json_object_new_string(table->columns[i].name));
        line_add(&names->spelled, ":");
        if (!array_extend(&names->ends, &names->spelled.text.count, 1))
            return fail_no_memory(error);
    }
    return !names->spelled.out_of_memory || fail_no_memory(error);
}

static void add_values(struct line *line, const struct json_names *names, const char *before,
                       const struct value *values)
{
    line_add(line, before);
    char *end = line_room(line, names->spelled.text.count + names->ends.count * DECIMAL_SIZE + 1);
    if (!end)
        return;
    for (size_t i = 0, key_start = 0; i < names->ends.count; key_start = names->ends.items[i++]) {
        end = mempcpy(end, names->spelled.text.items + key_start, names->ends.items[i] - key_start);
        end = value_known(values[i]) ? decimal_value(end, values[i]) : stpcpy(end, "null");
    }
    *end++ = '}';
    line_commit(line, end);
}

static void add_key(struct line *line, const struct key *key)
{
    const char *quote = key->is_number || !*key->word ? "" : "\"";
    line_add(line, "\"");
    line_add(line, key->name);
    line_add(line, "\":");
    if (key->text) {
        json_line_add(line, "", json_object_new_string(key->text));
    } else {
        line_add(line, quote);
        line_add(line, *key->word ? key->word : "null");
        line_add(line, quote);
    }
    line_add(line, ",");
}

void json_row_add(struct line *line, const struct json_names *names, const struct row *row)
{
    line_add_line(line, &names->gpu);
    for (size_t i = 0; i < row->keys.count; i++)
        add_key(line, &row->keys.items[i]);
    if (grouping_is_by_span(row->table->by)) {
        line_add_number(line, "\"count\":", (int64_t)row->count);
        json_line_add(line, ",\"flags\":", json_of_flags(row));
        if (row->parent)
            json_line_add(line, ",\"parent\":", json_object_new_string(row->parent));
        if (row->limit)
            json_line_add(line, ",\"limit\":", json_object_new_string(row->limit));
        line_add(line, ",");
    }
    line_add_number(line, "\"start_ns\":", row->start_ns);
    line_add_number(line, ",\"end_ns\":", row->end_ns);
    line_add_number(line, ",\"measured_ns\":", row->measured_ns);
    line_add_number(line, ",\"samples\":", (int64_t)row->samples);
    line_add_number(line, ",\"lost_reports\":", (int64_t)row->losses.reports);
    line_add_number(line, ",\"lost_buffers\":", (int64_t)row->losses.buffers);
    add_values(line, names, ",\"metrics\":{", row->values);
    if (row->spreads)
        add_values(line, names, ",\"stddev\":{", row->spreads);
    if (row->uncertainties)
        add_values(line, names, ",\"uncertainty\":{", row->uncertainties);
    if (row->probe)
        json_line_add(line, ",\"probe\":", json_of_probe(row->probe));
    if (row->usage) {
        json_line_add(line,
                      ",\"throttle_reasons\":", json_text_or_null(row->usage->throttle_reasons));
        json_line_add(line, ",\"sensors\":", json_of_sensors(row->usage));
        json_line_add(line, ",\"engines\":", json_of_engines(row->usage));
        json_line_add(line, ",\"processes\":", json_of_processes(row->usage));
    }
}

void json_names_free(struct json_names *names)
{
    array_free(&names->spelled.text);
    array_free(&names->ends);
    array_free(&names->gpu.text);
}
