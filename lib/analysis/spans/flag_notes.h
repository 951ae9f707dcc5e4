/* Turns the flags of rows into warnings, which name the first few that bear each. */
#pragma once

#include "base/warnings.h"
#include "rows/row.h"

enum { NAMES_IN_A_WARNING = 3 };

/* Zeroed notes are empty. */
struct flag_notes {
    struct flagged {
        const char *names[NAMES_IN_A_WARNING];
        size_t count, more;
    } of[ROW_FLAG_COUNT];
};

/* The row's name must be the span reader's, which keeps each text once. */
void flag_notes_add(struct flag_notes *notes, const struct row *row);

void flag_notes_warn(const struct flag_notes *notes, struct warnings *warnings);
