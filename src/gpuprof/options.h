/* Options as tables. Commands share the tables, so an option means the same in each. */
#pragma once

#include <stddef.h>

#include "base/array.h"
#include "gpuprof/command.h"

struct option_spec {
    const char *name;
    char letter;          /* 0: only the long form */
    const char *argument; /* "FILE"; NULL for a flag */
    const char *help;
    /* Stores `text` in `field`, which lies `offset` bytes into the group's values. */
    bool (*parse)(const char *text, void *field, struct error *error);
    size_t offset;
};

/* `specs` ends with a zeroed entry, and so does a list of groups. */
struct option_group {
    const struct option_spec *specs;
    void *values;
};

/* The words that are not options. */
struct operands {
    char **words; /* ends with NULL */
    size_t count;
};

/* Options may follow a file's name. In a command to run they are that command's own. */
enum operand_kind { OPERANDS_FILES, OPERANDS_COMMAND };

/* Ends the program after --help or a mistake. */
struct operands options_parse(const struct command *command, int argc, char **argv,
                              const struct option_group *groups, enum operand_kind kind);

typedef ARRAY(const char *) text_list;

/* Parsers, by the type of their field. */
bool option_flag(const char *text, void *field, struct error *error);  /* bool */
bool option_text(const char *text, void *field, struct error *error);  /* const char * */
bool option_texts(const char *text, void *field, struct error *error); /* text_list: repeatable */
bool option_time(const char *text, void *field, struct error *error);  /* int64_t ns, from 0 */
bool option_duration(const char *text, void *field, struct error *error); /* int64_t ns, above 0 */
bool option_count(const char *text, void *field, struct error *error);    /* uint64_t, from 1 */
