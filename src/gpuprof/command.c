#include "gpuprof/command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

void command_note(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    TEXT_SET(line, line);
    fprintf(stderr, "gpuprof: %s\n", line);
}

int command_fail(const struct error *error)
{
    command_note("%s", error->message);
    return error->kind == ERROR_INPUT ? EXIT_USAGE : EXIT_UNMEASURED;
}

void command_warn(const struct warning *warning)
{
    command_note("warning: %s", warning->message);
}

void command_warn_all(const struct warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        command_warn(&warnings->items[i]);
}

void command_warn_of_capture(const struct warning *warning)
{
    if (warning->id != WARN_CAPTURE_FAILED)
        command_warn(warning);
}

void command_tell_place(struct output_file *file)
{
    if (file->has_moved)
        command_note("another process wrote a file of that name meanwhile, so this one is %s; to "
                     "choose the names, put %%p or %%q{VARIABLE} in them",
                     file->name);
    if (file->has_insured)
        command_note(
            "the run did not succeed, so the earlier %s is kept as %s" OUTPUT_INSURED_SUFFIX,
            file->name, file->name);
    file->has_moved = file->has_insured = false;
}

int command_open_input(const char *path, struct error *error)
{
    bool is_standard_input = strcmp(path, "-") == 0;
    if (is_standard_input && isatty(STDIN_FILENO)) {
        error_set(error, ERROR_INPUT,
                  "standard input is a terminal; pipe a recording in, or name its file");
        return -1;
    }
    int fd = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                               : open(path, O_RDONLY | O_CLOEXEC);
    bool never_recorded = fd < 0 && errno == ENOENT && strcmp(path, DEFAULT_RECORDING) == 0;
    if (fd < 0)
        error_set(error, ERROR_INPUT, "cannot open %s: %m%s", path,
                  never_recorded ? "; make one with 'gpuprof record', or name another file" : "");
    return fd;
}
