#include "output/call_log.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/unit.h"
#include "output/formats.h"
#include "output/json/row.h"

/* Numbers as they are, and texts in quotes unless they are the hex of a number. */
static void print_value(FILE *out, struct json_object *value)
{
    const char *text = json_object_get_string(value);
    if (json_object_is_type(value, json_type_string) && strncmp(text, "0x", 2) == 0 &&
        !text[2 + strspn(text + 2, "0123456789abcdef")])
        fputs(text, out);
    else
        fputs(value ? json_line(value) : "NULL", out);
}

static void print_arguments(FILE *out, struct json_object *arguments)
{
    const char *separator = "";
    json_object_object_foreach (arguments, name, value) {
        fprintf(out, "%s%s=", separator, name);
        separator = ", ";
        if (!json_object_is_type(value, json_type_array)) {
            print_value(out, value);
            continue;
        }
        fputc('[', out);
        for (size_t i = 0; i < json_object_array_length(value); i++) {
            fputs(i ? "," : "", out);
            print_value(out, json_object_array_get_idx(value, i));
        }
        fputc(']', out);
    }
}

static void print_command(FILE *out, const struct mark *call)
{
    if (call->queue)
        fprintf(out, "  queue %" PRIu32, call->queue);
    if (call->id)
        fprintf(out, "  #%" PRIu64, call->id);
    for (size_t i = 0; i < json_object_array_length(call->waits); i++) {
        struct json_object *id = json_object_array_get_idx(call->waits, i);
        fprintf(out, "%s%s%s", i ? "," : "  waits for ", id ? "#" : "?", id ? json_line(id) : "");
    }
    const struct command_moments *command = call->command;
    if (!command)
        return;
    const struct {
        const char *name;
        int64_t ns;
    } moments[] = {{"queued", command->queued_ns},
                   {"submitted", command->submitted_ns},
                   {"started", command->start_ns}};
    for (size_t i = 0; i < LENGTH(moments); i++)
        if (moments[i].ns >= call->start_ns)
            fprintf(out, "  %s +%s", moments[i].name,
                    quantity_duration(moments[i].ns - call->start_ns).text);
    fprintf(out, "  ran %s", quantity_duration(command->end_ns - command->start_ns).text);
}

static bool print_call(struct output *output, const struct result *result, const struct mark *call,
                       struct error *error)
{
    (void)result, (void)error;
    FILE *out = output->out;
    if (output->marks == 0)
        fprintf(out, "%12s %9s %7s %7s  %s\n", "Start (s)", "Took", "Process", "Thread", "Call");
    fprintf(out, "%12.6f %9s %7" PRIu32 " %7" PRId64 "  %s(",
            (double)call->start_ns / (double)NS_PER_S,
            quantity_duration(call->end_ns - call->start_ns).text, call->lane.pid,
            call->lane.number, call->name);
    print_arguments(out, call->arguments);
    fputc(')', out);
    if (call->result_name)
        fprintf(out, " = %s", call->result_name);
    else if (call->has_result)
        fprintf(out, " = %" PRId64, call->result);
    print_command(out, call);
    fputc('\n', out);
    return true;
}

static struct json_object *json_of_time(int64_t ns)
{
    return ns == MOMENT_UNKNOWN ? NULL : json_object_new_int64(ns);
}

static struct json_object *json_of_execution(const struct command_moments *command)
{
    if (!command)
        return NULL;
    struct json_object *object = json_object_new_object();
    json_put(object, "queued_ns", json_of_time(command->queued_ns));
    json_put(object, "submitted_ns", json_of_time(command->submitted_ns));
    json_put(object, "start_ns", json_of_time(command->start_ns));
    json_put(object, "end_ns", json_of_time(command->end_ns));
    return object;
}

static struct json_object *json_of_call(const struct mark *call)
{
    struct json_object *object = json_object_new_object();
    json_put(object, "name", json_object_new_string(call->name));
    json_put(object, "pid", json_object_new_int64(call->lane.pid));
    json_put(object, "tid", json_object_new_int64(call->lane.number));
    json_put(object, "stream", json_object_new_int64(call->sender));
    json_put(object, "start_ns", json_of_time(call->start_ns));
    json_put(object, "end_ns", json_of_time(call->end_ns));
    json_put(object, "arguments", json_object_get(call->arguments));
    json_put(object, "result", call->has_result ? json_object_new_int64(call->result) : NULL);
    json_put(object, "result_name", json_text_or_null(call->result_name));
    json_put(object, "queue", call->queue ? json_object_new_int64(call->queue) : NULL);
    json_put(object, "id", call->id ? json_object_new_uint64(call->id) : NULL);
    json_put(object, "waits", json_object_get(call->waits));
    json_put(object, "execution", json_of_execution(call->command));
    return object;
}

static bool write_jsonl_call(struct output *output, const struct result *result,
                             const struct mark *call, struct error *error)
{
    (void)result;
    json_line_add(&output->line, "", json_of_call(call));
    line_add(&output->line, "\n");
    return line_write(&output->line, output->out, error);
}

static bool write_json_call(struct output *output, const struct result *result,
                            const struct mark *call, struct error *error)
{
    if (output->marks == 0) {
        json_line_add(&output->line, "{\"schema\":", json_object_new_string(JSON_SCHEMA_NAME));
        json_line_add(&output->line, ",\n \"device\":", json_of_device(&result->gpu));
        json_line_add(&output->line, ",\n \"command\":", json_text_or_null(result->command));
    }
    json_line_add(&output->line, output->marks == 0 ? ",\n \"calls\":[\n  " : ",\n  ",
                  json_of_call(call));
    return line_write(&output->line, output->out, error);
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    (void)result;
    return output->marks > 0 ||
           fail_measure(error,
                        "no data for --calls: record a program with " WORK_TRACERS ", or widen "
                        "--from and --to");
}

static bool end_json(struct output *output, const struct result *result, struct error *error)
{
    struct line *line = &output->line;
    json_line_add(line, "],\n \"capture\":", json_of_capture(&result->capture));
    json_line_add(line, ",\n \"warnings\":", json_of_warnings(&result->warnings));
    line_add(line, "}\n");
    return end(output, result, error) && line_write(line, output->out, error);
}

static const struct output_format logs[] = {
    {"table", .wants.marks = 1 << MARK_CALL, .mark = print_call, .end = end},
    {"json", .wants.marks = 1 << MARK_CALL, .mark = write_json_call, .end = end_json},
    {"jsonl", .wants.marks = 1 << MARK_CALL, .mark = write_jsonl_call, .end = end},
};

const struct output_format *call_log_format(const struct output_format *format, struct error *error)
{
    const char *name = (format ? format : &table_format)->name;
    for (size_t i = 0; i < LENGTH(logs); i++)
        if (strcmp(logs[i].name, name) == 0)
            return &logs[i];
    error_set(error, ERROR_INPUT, "--calls has no format %s; choose from table, json, jsonl", name);
    return NULL;
}
