/* Turns the flags of rows into warnings, which name the first few that bear each. */
#pragma once

#include "base/warnings.h"
#include "rows/row.h"

/* Zeroed notes are empty. */
struct flag_notes {
    struct flagged {
        size_t count;
        char names[256];
    } of[ROW_FLAG_COUNT];
};

void flag_notes_add(struct flag_notes *notes, const struct row *row);

/* Once. */
void flag_notes_warn(struct flag_notes *notes, struct warnings *warnings);
