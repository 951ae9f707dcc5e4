#include <errno.h>
#include <stdio.h>

#include "base/array.h"
#include "base/suggest.h"
#include "base/text.h"
#include "gpuprof/capture/signals.h"
#include "gpuprof/command.h"

extern const struct command list_command, record_command, report_command, stat_command, top_command,
    diff_command, check_command, doctor_command;

static const struct command *const commands[] = {
    &list_command, &record_command, &report_command, &stat_command,
    &top_command,  &diff_command,   &check_command,  &doctor_command,
};

static void print_usage(FILE *out)
{
    fputs("gpuprof: a GPU profiler\n\nUsage: gpuprof COMMAND [OPTION...]\n\nCommands:\n", out);
    for (size_t i = 0; i < LENGTH(commands); i++)
        fprintf(out, "  %-8s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nOptions:\n"
          "  -h, --help     show this help; after a command, that command's\n"
          "  -V, --version  show the version\n",
          out);
}

static int run_command(int argc, char **argv)
{
    struct suggestions suggestions = {.wrong = argv[0]};
    for (size_t i = 0; i < LENGTH(commands); i++) {
        if (strcmp(commands[i]->name, argv[0]) == 0)
            return commands[i]->run(commands[i], argc, argv);
        suggestions_offer(&suggestions, commands[i]->name);
    }
    command_note("there is no command '%s' (see gpuprof --help)%s", argv[0],
                 suggestions_text(&suggestions));
    return EXIT_USAGE;
}

static bool is_either(const char *word, const char *short_form, const char *long_form)
{
    return strcmp(word, short_form) == 0 || strcmp(word, long_form) == 0;
}

static int run(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    bool is_help = strcmp(argv[1], "help") == 0;
    if (is_help && argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    if (is_help || is_either(argv[1], "-h", "--help"))
        print_usage(stdout);
    else if (is_either(argv[1], "-V", "--version"))
        puts("gpuprof " GPUPROF_VERSION);
    else
        return run_command(argc - 1, argv + 1);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    text_adopt_character_set();
    signals_leave_no_draft();
    int status = run(argc, argv);
    if (status == EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout))) {
        command_note("cannot write to standard output: %s", strerror(errno));
        return EXIT_UNMEASURED;
    }
    return status;
}
