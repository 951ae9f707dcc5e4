#include "gpuprof/capture/recording_file.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "gpuprof/capture/outputs.h"

static bool publish(struct recording_file *file, struct error *error)
{
    file->is_in_place = output_file_publish(&file->output, error);
    command_tell_place(&file->output);
    return file->is_in_place && (!file->took_name || file->took_name(file, error));
}

/* Past the stream's buffer, in which records would be lost with a recorder that is killed. */
static bool write_all(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    struct recording_file *file = CONTAINER_OF(sink, struct recording_file, sink);
    int fd = fileno(file->output.out);
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, (const char *)bytes + done, size - done);
        if (written < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
            continue;
        }
        if (written < 0)
            return output_file_fail(&file->output, error);
        done += (size_t)written;
        file->size += (uint64_t)written;
    }
    return file->is_in_place || file->appears_whole || !file->size || publish(file, error);
}

static bool takes_standard_output(const struct recording_file *file)
{
    return file->output.descriptor == STDOUT_FILENO;
}

bool recording_file_plan(struct recording_file *file, const char *path,
                         const struct capture_options *options, char *const *command,
                         struct error *error)
{
    *file = (struct recording_file){.sink = {write_all}};
    if (!output_file_plan(&file->output, path, CONTENT_RECORDING, error))
        return false;
    if (takes_standard_output(file) && isatty(STDOUT_FILENO))
        return fail_input(error, "a recording is not text, and standard output is a terminal; "
                                 "pipe it into 'gpuprof report -', or give --output a file");
    return capture_prepare_output(&file->output, options, command, error);
}

bool recording_file_begin(struct recording_file *file, struct error *error)
{
    file->size = 0;
    file->is_in_place = false;
    return output_file_begin(&file->output, error) &&
           (!takes_standard_output(file) || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 ||
            output_file_fail(&file->output, error));
}

bool recording_file_finish(struct recording_file *file, struct error *error)
{
    if (!file->output.out)
        return true;
    file->is_in_place = output_file_finish(&file->output, error);
    command_tell_place(&file->output);
    return file->is_in_place;
}

void recording_file_note_outcome(struct recording_file *file, bool has_failed)
{
    if (file->is_in_place)
        output_file_insure_earlier(&file->output, has_failed);
    command_tell_place(&file->output);
}
