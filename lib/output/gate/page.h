/* What the pages of a diff and of a trend share. They have no script, and fetch nothing. */
#pragma once

#include <stdio.h>

#include "gate/lineup.h"
#include "rows/elision.h"

/* So that a page opens at once, however many kernels there are. */
enum { PAGE_ITEMS_MAX = 500 };

/* Up to the heading, which names the first run and the last, and the warnings of the lineup. */
void diff_page_begin(FILE *page, const struct lineup *lineup, const char *kind);

/* A list item for one run, with its own warnings. `note` may be "". */
void diff_page_run(FILE *page, const char *role, const struct evidence *run, const char *note);

/* The metric's name, or a kernel's with the whole of it within reach. `name` may be NULL. */
void diff_page_subject(FILE *page, const struct lineup *lineup, const struct elisions *names,
                       const char *name, const struct column *column);

/* `items` is how many there were to show. */
void diff_page_end(FILE *page, size_t items, const char *footnote);
