#include "gpuprof/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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
