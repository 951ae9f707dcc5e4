#include "output/output.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/formats.h"

static struct output *output_of(struct row_sink *sink)
{
    return CONTAINER_OF(sink, struct output, sink);
}

static bool fail_to_write(const struct output *output, struct error *error)
{
    return fail_measure(error, "cannot write %s: %m", output->path ? output->path : "the output");
}

static bool check_stream(const struct output *output, bool flush, struct error *error)
{
    if (output->stream &&
        ((flush && fflush(output->stream) != 0) || ferror_unlocked(output->stream)))
        return fail_to_write(output, error);
    return true;
}

static bool write_begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct output *output = output_of(sink);
    if (output->path && !output->format->writes_path &&
        !(output->stream = fopen(output->path, "we")))
        return fail_to_write(output, error);
    /* stdio's own 4 KiB would cost a system call for every few rows. Messages must not wait. */
    static char buffer[1 << 16];
    if (result->by == BY_REPORT && output->stream && fileno(output->stream) != STDERR_FILENO &&
        !isatty(fileno(output->stream)))
        setvbuf(output->stream, buffer, _IOFBF, sizeof buffer);
    return !output->format->begin || output->format->begin(output, result, error);
}

static bool write_row(struct row_sink *sink, const struct result *result, const struct row *row,
                      struct error *error)
{
    struct output *output = output_of(sink);
    return (!output->format->row || output->format->row(output, result, row, error)) &&
           check_stream(output, output->live, error);
}

static bool write_slice(struct row_sink *sink, const struct result *result,
                        const struct slice *slice, struct error *error)
{
    struct output *output = output_of(sink);
    return output->format->slice(output, result, slice, error);
}

static bool write_span(struct row_sink *sink, const struct result *result,
                       const struct decoded_span *span, struct error *error)
{
    struct output *output = output_of(sink);
    return output->format->span(output, result, span, error) && check_stream(output, false, error);
}

static bool write_end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct output *output = output_of(sink);
    return (!output->format->end || output->format->end(output, result, error)) &&
           check_stream(output, true, error);
}

/* So that a long measurement is not made only to find that it has nowhere to go. */
static bool could_write(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        errno = EISDIR;
        return !S_ISDIR(status.st_mode) && access(path, W_OK) == 0;
    }
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    return errno == ENOENT && access(dirname(folder), W_OK) == 0;
}

bool output_open(struct output *output, const struct output_format *format, const char *path,
                 FILE *stream, struct error *error)
{
    bool to_stream = !path || strcmp(path, "-") == 0;
    format = format ? format : &table_format;
    *output = (struct output){
        .sink = {write_begin, write_row, format->slice ? write_slice : NULL, write_end,
                 format->span ? write_span : NULL},
        .format = format,
        .path = to_stream ? NULL : path,
        .stream = to_stream ? stream : NULL,
    };
    if (!to_stream && !could_write(path))
        return fail_to_write(output, error);
    output->state = calloc(1, format->state_size + 1);
    return output->state || fail_no_memory(error);
}

void output_close(struct output *output)
{
    if (output->state && output->format->free_state)
        output->format->free_state(output->state);
    free(output->state);
    if (output->path && output->stream)
        fclose(output->stream);
    *output = (struct output){0};
}
