#include "gpuprof/options.h"

#include <getopt.h>
#include <stdio.h>

#include "base/parse.h"
#include "base/suggest.h"
#include "base/text.h"
#include "output/terminal.h"

enum { OPTIONS_MAX = 64, FIRST_LONG_CODE = 256, HELP_INDENT = 28, HELP_WIDTH = 80 };

static const struct option_spec help_spec = {
    .name = "help", .letter = 'h', .help = "show this help"};

/* A command's groups as one list, in the forms that getopt_long wants. */
struct option_table {
    const struct option_spec *specs[OPTIONS_MAX];
    void *fields[OPTIONS_MAX];
    struct option long_forms[OPTIONS_MAX + 1];
    char letters[2 * OPTIONS_MAX + 3];
    size_t count;
};

static void table_add(struct option_table *table, const struct option_spec *spec, void *field)
{
    size_t index = table->count++;
    table->specs[index] = spec;
    table->fields[index] = field;
    table->long_forms[index] = (struct option){
        .name = spec->name,
        .has_arg = spec->argument ? required_argument : no_argument,
        .val = spec->letter ? spec->letter : FIRST_LONG_CODE + (int)index,
    };
    if (spec->letter)
        text_append(table->letters, sizeof table->letters, "%c%s", spec->letter,
                    spec->argument ? ":" : "");
}

/* The table's count when no option has that code. */
static size_t table_find(const struct option_table *table, int code)
{
    size_t index = 0;
    while (index < table->count && table->long_forms[index].val != code)
        index++;
    return index;
}

static void print_option(const struct option_spec *spec)
{
    int column = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");
    column += printf("--%s", spec->name);
    if (spec->argument)
        column += printf(" %s", spec->argument);
    if (column + 2 > HELP_INDENT)
        column = (putchar('\n'), 0);
    printf("%*s", HELP_INDENT - column, "");
    terminal_hang(&(struct terminal){.out = stdout, .width = HELP_WIDTH}, STYLE_PLAIN, HELP_INDENT,
                  spec->help);
}

static _Noreturn void exit_with_help(const struct command *command,
                                     const struct option_table *table)
{
    printf("gpuprof %s: %s\n\nUsage: gpuprof %s %s\n\nOptions:\n", command->name, command->summary,
           command->name, command->arguments);
    for (size_t i = 0; i < table->count; i++)
        print_option(table->specs[i]);
    exit(EXIT_SUCCESS);
}

static _Noreturn void exit_with_mistake(const struct command *command,
                                        const struct option_table *table, const char *word)
{
    size_t index = table_find(table, optopt);
    if (index < table->count) {
        const struct option_spec *spec = table->specs[index];
        command_note(spec->argument ? "--%s needs a value: %s" : "--%s takes no value%s",
                     spec->name, spec->argument ? spec->argument : "");
        exit(EXIT_USAGE);
    }
    char name[64];
    if (optopt)
        snprintf(name, sizeof name, "-%c", optopt);
    else
        snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    struct suggestions suggestions = {.wrong = name + strspn(name, "-")};
    for (size_t i = 0; !optopt && i < table->count; i++)
        suggestions_offer(&suggestions, table->specs[i]->name);
    command_note("%s has no option %s (see gpuprof %s --help)%s", command->name, name,
                 command->name, suggestions_text(&suggestions));
    exit(EXIT_USAGE);
}

struct operands options_parse(const struct command *command, int argc, char **argv,
                              const struct option_group *groups, enum operand_kind kind)
{
    struct option_table table = {0};
    TEXT_SET(table.letters, kind == OPERANDS_COMMAND ? "+" : "");
    for (const struct option_group *group = groups; group->specs; group++)
        for (const struct option_spec *spec = group->specs; spec->name; spec++)
            table_add(&table, spec, (char *)group->values + spec->offset);
    table_add(&table, &help_spec, NULL);

    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, table.letters, table.long_forms, NULL)) != -1;) {
        size_t index = table_find(&table, code);
        if (index == table.count)
            exit_with_mistake(command, &table, argv[optind - 1]);
        const struct option_spec *spec = table.specs[index];
        if (spec == &help_spec)
            exit_with_help(command, &table);
        struct error error;
        if (!spec->parse(optarg, table.fields[index], &error)) {
            error_prefix(&error, "--%s", spec->name);
            exit(command_fail(&error));
        }
    }
    return (struct operands){argv + optind, (size_t)(argc - optind)};
}

bool option_flag(const char *text, void *field, struct error *error)
{
    (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

bool option_text(const char *text, void *field, struct error *error)
{
    *(const char **)field = text;
    return *text || fail_input(error, "the value is empty");
}

bool option_texts(const char *text, void *field, struct error *error)
{
    const char **added = array_append((text_list *)field);
    return added ? option_text(text, added, error) : fail_no_memory(error);
}

bool option_time(const char *text, void *field, struct error *error)
{
    return parse_duration(text, field, error);
}

bool option_duration(const char *text, void *field, struct error *error)
{
    return parse_duration(text, field, error) &&
           (*(int64_t *)field > 0 ||
            fail_input(error, "'%s' is too short; give more than 0", text));
}

bool option_count(const char *text, void *field, struct error *error)
{
    return parse_count(text, 1, UINT32_MAX, field, error);
}
