#include "output/output.h"

#include <unistd.h>

#include "output/formats.h"

static bool check_writes(const struct output *output, bool flush, struct error *error)
{
    if (output->out && ((flush && fflush(output->out) != 0) || ferror_unlocked(output->out)))
        return output->path ? output_file_fail(&output->file, error)
                            : fail_measure(error, "cannot write the output: %m");
    return true;
}

/* Any number of their rows can be read, where the other formats are documents with an end. */
static bool is_made_of_lines(const struct output_format *format)
{
    return format == &table_format || format == &csv_format || format == &jsonl_format;
}

static bool show_rows_so_far(struct output *output, struct error *error)
{
    return !output->live || !output->path || !is_made_of_lines(output->format) ||
           output_file_publish(&output->file, error);
}

static bool begin_file(struct output *output, const struct result *result, struct error *error)
{
    if (output->may_resume && output->out)
        return true;
    if (!output->format->begins_file && !output_begin(output, error))
        return false;
    /* stdio's own 4 KiB would cost a system call for every few rows. Messages must not wait. */
    static char buffer[1 << 16];
    if (table_streams(result->table) && !output->live && output->out &&
        fileno(output->out) != STDERR_FILENO && !isatty(fileno(output->out)))
        setvbuf(output->out, buffer, _IOFBF, sizeof buffer);
    return true;
}

static bool add_gpu(struct output *output, const struct result *result, struct error *error)
{
    if (result->gpu_number == output->gpus.count && !array_append(&output->gpus))
        return fail_no_memory(error);
    struct output_gpu *own = &output->gpus.items[result->gpu_number];
    own->gpu = result->gpu;
    own->table = result->table;
    own->places.count = 0;
    if (result->gpu_number == 0)
        output->joint.columns.count = output->joint.table.column_count = 0;
    return ((own->state || (own->state = calloc(1, output->format->gpu_state_size + 1))) &&
            joint_table_add(&output->joint, result->table, &own->places)) ||
           fail_no_memory(error);
}

static bool write_begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct output *output = CONTAINER_OF(sink, struct output, sink);
    return (result->gpu_number || begin_file(output, result, error)) &&
           add_gpu(output, result, error) &&
           (!output->format->begin || output->format->begin(output, result, error));
}

static bool write_row(struct row_sink *sink, const struct result *result, const struct row *row,
                      struct error *error)
{
    struct output *output = CONTAINER_OF(sink, struct output, sink);
    bool is_written = !output->format->row || output->format->row(output, result, row, error);
    output->rows++;
    return is_written && check_writes(output, output->live, error) &&
           show_rows_so_far(output, error);
}

static bool write_mark(struct row_sink *sink, const struct result *result, const struct mark *mark,
                       struct error *error)
{
    struct output *output = CONTAINER_OF(sink, struct output, sink);
    bool is_written = output->format->mark(output, result, mark, error);
    output->marks++;
    return is_written && check_writes(output, false, error);
}

static bool write_end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct output *output = CONTAINER_OF(sink, struct output, sink);
    const struct output_format *format = output->format;
    output->ended_early |= warnings_find_kind(&result->warnings, WARNING_EARLY_END) != NULL;
    if (format->end && !format->end(output, result, error))
        return false;
    if (!result_is_of_last_gpu(result) || output->may_resume)
        return check_writes(output, output->live, error);
    return output_conclude(output, error);
}

bool output_conclude(struct output *output, struct error *error)
{
    const struct output_format *format = output->format;
    output->has_ended =
        (!format->finish || format->finish(output, error)) && check_writes(output, true, error);
    if (!output->has_ended || output->holds_back)
        return output->has_ended;
    /* JSON is what a gate takes for a baseline. */
    if (format == &json_format)
        output_file_insure_earlier(&output->file, output->ended_early);
    return output_finish(output, error);
}

bool output_begin(struct output *output, struct error *error)
{
    if (!output->path)
        return true;
    bool has_begun = output_file_begin(&output->file, error);
    output->out = output->file.out;
    return has_begun;
}

bool output_finish(struct output *output, struct error *error)
{
    if (!output->file.out)
        return true;
    output->out = NULL;
    return output_file_finish(&output->file, error);
}

bool output_open(struct output *output, const struct output_format *format, const char *path,
                 FILE *out, struct error *error)
{
    bool has_no_path = !path || strcmp(path, "-") == 0;
    format = format ? format : &table_format;
    *output = (struct output){
        .sink = {write_begin, write_row, write_mark, write_end, format->wants},
        .format = format,
        .path = has_no_path ? NULL : output->file.name,
        .out = has_no_path ? out : NULL,
    };
    if (!has_no_path && !output_file_plan(&output->file, path, CONTENT_TEXT, error))
        return false;
    output->state = calloc(1, format->state_size + 1);
    return output->state || fail_no_memory(error);
}

static void free_state(struct output *output)
{
    if (output->state && output->format->free_state)
        output->format->free_state(output->state);
    free(output->state);
}

static void free_gpus(struct output *output)
{
    ARRAY_FOREACH (gpu, &output->gpus) {
        if (gpu->state && output->format->free_gpu_state)
            output->format->free_gpu_state(gpu->state);
        free(gpu->state);
        array_free(&gpu->places);
    }
    joint_table_free(&output->joint);
    array_free(&output->gpus);
}

bool output_can_resume(const struct output *output)
{
    return is_made_of_lines(output->format) || output->format == &prometheus_format;
}

bool output_resume(struct output *output, struct error *error)
{
    const struct output_format *format = output->format;
    bool adds_up = !is_made_of_lines(format);
    if (!adds_up && format->finish &&
        !(format->finish(output, error) && check_writes(output, true, error)))
        return false;
    free_gpus(output);
    output->rows = 0;
    if (adds_up)
        return true;
    free_state(output);
    output->state = calloc(1, output->format->state_size + 1);
    return output->state || fail_no_memory(error);
}

void output_close(struct output *output)
{
    free_state(output);
    free_gpus(output);
    array_free(&output->line.text);
    output_file_close(&output->file);
    *output = (struct output){0};
}
