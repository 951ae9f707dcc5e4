/* What a user must know about a result. Adding one cannot fail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum warning_id {
    WARN_FOREIGN, /* has no row, as it comes from a file or a library of a later version */
#define WARNING_ROW(id, ...) id,
#include "base/warning_table.h"
#undef WARNING_ROW
    WARNING_ID_COUNT
};

enum warning_kind {
    WARNING_NOTE,      /* the figures are whole, or say themselves what is unknown */
    WARNING_LOSS,      /* some of what happened is absent from the figures, or wrong in them */
    WARNING_EARLY_END, /* the command or the capture broke off */
    WARNING_PART,      /* the capture ended as it was asked to, but the work went on */
};

struct warning_code {
    const char *code; /* stable, for scripts: "lost-buffer" */
    enum warning_kind kind;
    /* When only a part is captured, this loss is bound to come with it, at its start or end. */
    bool comes_with_a_cut;
};

extern const struct warning_code warning_codes[WARNING_ID_COUNT];

enum warning_id warning_id_of(const char *code);

enum { WARNING_CODE_SIZE = 32, WARNING_MESSAGE_SIZE = 512 };

/* Every row has room in a list. Foreign warnings past their limit become "more-warnings". */
enum { FOREIGN_WARNINGS_MAX = 8, WARNINGS_MAX = WARNING_ID_COUNT + FOREIGN_WARNINGS_MAX };

struct warning {
    enum warning_id id;
    char message[WARNING_MESSAGE_SIZE];
    char foreign_code[WARNING_CODE_SIZE]; /* empty but for WARN_FOREIGN */
};

/* A zeroed list is empty. */
struct warnings {
    struct warning items[WARNINGS_MAX];
    size_t count;
};

/* Ids differ between versions, so only the code may leave a process. */
static inline const char *warning_code(const struct warning *warning)
{
    return warning->id == WARN_FOREIGN ? warning->foreign_code : warning_codes[warning->id].code;
}

/* The warning that a file or another process gave. At most `length` bytes are of the message. */
struct warning warning_read(const char *code, const char *message, size_t length);

/* Keeps the first message of each code, cleaned. */
void warnings_put(struct warnings *warnings, const struct warning *warning);

void warnings_add(struct warnings *warnings, enum warning_id id, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void warnings_add_all(struct warnings *warnings, const struct warnings *more);

struct warning_source {
    const char *name;
    const struct warnings *warnings;
};

/* Adds those of all. A message that not all have is told with the name of each that has one. */
void warnings_gather(struct warnings *warnings, const struct warning_source *sources, size_t count);

/* The first of that id or kind. NULL when there is none. */
const struct warning *warnings_find(const struct warnings *warnings, enum warning_id id);
const struct warning *warnings_find_kind(const struct warnings *warnings, enum warning_kind kind);
