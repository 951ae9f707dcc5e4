/* What every subcommand shares: its entry in main's table, exit statuses, messages and input. */
#pragma once

#include "base/error.h"
#include "base/warnings.h"
#include "file/file.h"

#define DEFAULT_RECORDING "gpuprof.data"

/* With EXIT_SUCCESS, the exit statuses that scripts rely on. */
enum { EXIT_VIOLATION = 1, EXIT_USAGE = 2, EXIT_UNMEASURED = 3 };

struct command {
    const char *name;
    const char *arguments; /* for the usage line: "[OPTION...] [FILE]" */
    const char *summary;   /* one line, in lower case */
    /* argv[0] is the subcommand's name. Returns the exit status. */
    int (*run)(const struct command *command, int argc, char **argv);
};

/* Prints the error and returns the exit status for its kind. */
int command_fail(const struct error *error);

/* Each prints one line on standard error, as clean text. */
void command_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void command_warn(const struct warning *warning);

void command_warn_all(const struct warnings *warnings);

/* For a live capture, whose failure is told once: as the error that ends the command. */
void command_warn_of_capture(const struct warning *warning);

/* Says where an output went, if that is not where it was sent. Once is enough. */
void command_tell_place(struct output_file *file);

/* A file that the user named; "-" is standard input. Returns the descriptor, or -1. */
int command_open_input(const char *path, struct error *error);
