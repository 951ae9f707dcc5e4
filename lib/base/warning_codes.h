/* What a warning is called, and what it says of the figures. */
#pragma once

#include <stdbool.h>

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
