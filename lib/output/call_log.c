#include "output/call_log.h"

#include <inttypes.h>

#include "analysis/spans/survey.h"
#include "base/clock.h"
#include "base/unit.h"
#include "output/formats.h"
#include "output/json/row.h"
#include "output/span_parts.h"

struct call_log {
    struct line line;
    uint64_t calls;
};

static const struct execution *execution_of(const struct result *result,
                                            const struct decoded_span *call)
{
    return span_survey_execution(result->spans, call->sender->number, call->span.id);
}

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

static void print_arguments(FILE *out, const struct decoded_span *call)
{
    struct json_object *arguments = json_of_arguments(call);
    if (!arguments)
        return;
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
    json_object_put(arguments);
}

static void print_command(FILE *out, const struct span *span, const struct execution *execution)
{
    if (span->queue)
        fprintf(out, "  queue %" PRIu32, span->queue);
    if (span->id)
        fprintf(out, "  #%" PRIu64, span->id);
    for (size_t i = 0; i < span->wait_count; i++) {
        fputs(i ? "," : "  waits for ", out);
        if (span->waits[i])
            fprintf(out, "#%" PRIu64, span->waits[i]);
        else
            fputc('?', out);
    }
    if (!execution)
        return;
    const struct {
        const char *name;
        int64_t ns;
    } moments[] = {{"queued", execution->queued_ns},
                   {"submitted", execution->submitted_ns},
                   {"started", execution->start_ns}};
    for (size_t i = 0; i < LENGTH(moments); i++)
        if (moments[i].ns >= span->start_ns)
            fprintf(out, "  %s +%s", moments[i].name,
                    quantity_duration(moments[i].ns - span->start_ns).text);
    fprintf(out, "  ran %s", quantity_duration(execution->end_ns - execution->start_ns).text);
}

static bool print_call(struct output *output, const struct result *result,
                       const struct decoded_span *call, struct error *error)
{
    (void)error;
    const struct span *span = &call->span;
    FILE *out = output->out;
    if (span->kind != SPAN_CALL)
        return true;
    if (((struct call_log *)output->state)->calls++ == 0)
        fprintf(out, "%12s %9s %7s %7s  %s\n", "Start (s)", "Took", "Process", "Thread", "Call");
    fprintf(out, "%12.6f %9s %7" PRIu32 " %7" PRIu32 "  %s(",
            (double)(span->start_ns - result->zero_ns) / (double)NS_PER_S,
            quantity_duration(span->end_ns - span->start_ns).text, call->sender->pid, span->thread,
            span_reader_text(call->reader, span->name));
    print_arguments(out, call);
    fputc(')', out);
    if (span->result_name)
        fprintf(out, " = %s", span_reader_text(call->reader, span->result_name));
    else if (span->has_result)
        fprintf(out, " = %" PRId64, span->result);
    print_command(out, span, execution_of(result, call));
    fputc('\n', out);
    return true;
}

static struct json_object *json_of_time(const struct result *result, int64_t ns)
{
    return ns ? json_object_new_int64(ns - result->zero_ns) : NULL;
}

static struct json_object *json_of_execution(const struct result *result,
                                             const struct execution *execution)
{
    if (!execution)
        return NULL;
    struct json_object *object = json_object_new_object();
    json_put(object, "queued_ns", json_of_time(result, execution->queued_ns));
    json_put(object, "submitted_ns", json_of_time(result, execution->submitted_ns));
    json_put(object, "start_ns", json_of_time(result, execution->start_ns));
    json_put(object, "end_ns", json_of_time(result, execution->end_ns));
    return object;
}

static struct json_object *json_of_call(const struct result *result,
                                        const struct decoded_span *call)
{
    const struct span *span = &call->span;
    struct json_object *object = json_object_new_object();
    json_put(object, "name", json_object_new_string(span_reader_text(call->reader, span->name)));
    json_put(object, "pid", json_object_new_int64(call->sender->pid));
    json_put(object, "tid", json_object_new_int64(span->thread));
    json_put(object, "stream", json_object_new_int64(call->sender->number));
    json_put(object, "start_ns", json_of_time(result, span->start_ns));
    json_put(object, "end_ns", json_of_time(result, span->end_ns));
    json_put(object, "arguments", json_of_arguments(call));
    json_put(object, "result", span->has_result ? json_object_new_int64(span->result) : NULL);
    json_put(object, "result_name",
             json_text_or_null(span->result_name ? span_reader_text(call->reader, span->result_name)
                                                 : NULL));
    json_put(object, "queue", span->queue ? json_object_new_int64(span->queue) : NULL);
    json_put(object, "id", span->id ? json_object_new_uint64(span->id) : NULL);
    json_put(object, "waits", json_of_waits(span));
    json_put(object, "execution", json_of_execution(result, execution_of(result, call)));
    return object;
}

static bool write_jsonl_call(struct output *output, const struct result *result,
                             const struct decoded_span *call, struct error *error)
{
    struct call_log *log = output->state;
    if (call->span.kind != SPAN_CALL)
        return true;
    log->calls++;
    json_line_add(&log->line, "", json_of_call(result, call));
    line_add(&log->line, "\n");
    return line_write(&log->line, output->out, error);
}

static bool write_json_call(struct output *output, const struct result *result,
                            const struct decoded_span *call, struct error *error)
{
    struct call_log *log = output->state;
    if (call->span.kind != SPAN_CALL)
        return true;
    if (log->calls++ == 0) {
        json_line_add(&log->line, "{\"schema\":", json_object_new_string(JSON_SCHEMA_NAME));
        json_line_add(&log->line, ",\n \"device\":", json_of_device(&result->gpu));
        json_line_add(&log->line, ",\n \"command\":", json_text_or_null(result->command));
    }
    json_line_add(&log->line, log->calls == 1 ? ",\n \"calls\":[\n  " : ",\n  ",
                  json_of_call(result, call));
    return line_write(&log->line, output->out, error);
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    (void)result;
    return ((struct call_log *)output->state)->calls > 0 ||
           fail_measure(error, "no data for --calls: record a program with --opencl, or widen "
                               "--from and --to");
}

static bool end_json(struct output *output, const struct result *result, struct error *error)
{
    struct line *line = &((struct call_log *)output->state)->line;
    json_line_add(line, "],\n \"capture\":", json_of_capture(&result->capture));
    json_line_add(line, ",\n \"warnings\":", json_of_warnings(&result->warnings));
    line_add(line, "}\n");
    return end(output, result, error) && line_write(line, output->out, error);
}

static void free_state(void *state)
{
    array_free(&((struct call_log *)state)->line.text);
}

#define LOG_FORMAT(format, write, finish)                                                          \
    {                                                                                              \
        .name = (format), .state_size = sizeof(struct call_log), .span = (write), .end = (finish), \
        .free_state = free_state                                                                   \
    }

static const struct output_format logs[] = {
    LOG_FORMAT("table", print_call, end),
    LOG_FORMAT("json", write_json_call, end_json),
    LOG_FORMAT("jsonl", write_jsonl_call, end),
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
