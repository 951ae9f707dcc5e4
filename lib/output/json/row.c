#include "output/json/row.h"

void json_line_add(struct line *line, const char *before, struct json_object *object)
{
    line_add(line, before);
    line_add(line, json_line(object));
    json_object_put(object);
}

bool json_row_prepare(struct json_row_writer *writer, const struct table *table,
                      struct error *error)
{
    writer->keys.text.count = writer->key_ends.count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        json_line_add(&writer->keys, i ? "," : "", json_object_new_string(table->columns[i].name));
        line_add(&writer->keys, ":");
        if (!array_extend(&writer->key_ends, &writer->keys.text.count, 1))
            return fail_no_memory(error);
    }
    return !writer->keys.out_of_memory || fail_no_memory(error);
}

static void add_values(struct json_row_writer *writer, const char *before,
                       const struct value *values)
{
    line_add(&writer->line, before);
    char *end = line_room(&writer->line,
                          writer->keys.text.count + writer->key_ends.count * DECIMAL_SIZE + 1);
    if (!end)
        return;
    for (size_t i = 0, key_start = 0; i < writer->key_ends.count;
         key_start = writer->key_ends.items[i++]) {
        end = mempcpy(end, writer->keys.text.items + key_start,
                      writer->key_ends.items[i] - key_start);
        end = value_known(values[i]) ? decimal_value(end, values[i]) : stpcpy(end, "null");
    }
    *end++ = '}';
    line_commit(&writer->line, end);
}

static void add_key(struct line *line, const struct key *key)
{
    const char *quote = key->is_number ? "" : "\"";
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

void json_row_add(struct json_row_writer *writer, const struct row *row)
{
    struct line *line = &writer->line;
    for (size_t i = 0; i < row->keys.count; i++)
        add_key(line, &row->keys.items[i]);
    if (row_name(row)) {
        line_add_number(line, "\"count\":", (int64_t)row->count);
        json_line_add(line, ",\"flags\":", json_of_flags(row));
        line_add(line, ",");
    }
    line_add_number(line, "\"start_ns\":", row->start_ns);
    line_add_number(line, ",\"end_ns\":", row->end_ns);
    line_add_number(line, ",\"measured_ns\":", row->measured_ns);
    line_add_number(line, ",\"samples\":", (int64_t)row->samples);
    line_add_number(line, ",\"lost_reports\":", (int64_t)row->losses.reports);
    line_add_number(line, ",\"lost_buffers\":", (int64_t)row->losses.buffers);
    add_values(writer, ",\"metrics\":{", row->values);
    if (row->spreads)
        add_values(writer, ",\"stddev\":{", row->spreads);
    if (row->probe)
        json_line_add(line, ",\"probe\":", json_of_probe(row->probe));
    if (row->usage) {
        json_line_add(line,
                      ",\"throttle_reasons\":", json_text_or_null(row->usage->throttle_reasons));
        json_line_add(line, ",\"engines\":", json_of_engines(row->usage));
        json_line_add(line, ",\"processes\":", json_of_processes(row->usage));
    }
}

void json_row_writer_free(struct json_row_writer *writer)
{
    array_free(&writer->line.text);
    array_free(&writer->keys.text);
    array_free(&writer->key_ends);
}
