/* Every warning's code, and what it says of the figures. docs/warnings.md has their meanings. */
#pragma once

#include <stdbool.h>

/* Room for the table. A list of warnings has as much, so none can crowd out another. */
enum { WARNING_CODES_MAX = 96 };

enum warning_kind {
    WARNING_NOTE,      /* the figures are whole, or say themselves what is unknown */
    WARNING_LOSS,      /* some of what happened is absent from the figures, or wrong in them */
    WARNING_EARLY_END, /* the command or the capture broke off */
    WARNING_PART,      /* the capture ended as it was asked to, but the work went on */
};

struct warning_code {
    const char *code;
    enum warning_kind kind;
    /* The loss is of what was under way at the end, as it must be when only a part is captured. */
    bool is_of_unfinished_work;
};

/* NULL for a code that this version does not know, as in a file from a later one. */
const struct warning_code *warning_code_find(const char *code);

/* A code without a row counts as a loss, since nothing says that it is harmless. */
enum warning_kind warning_kind_of(const char *code);
