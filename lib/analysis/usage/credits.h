/*
 * Each engine class's busy time in the windows so far. A job that is credited late began in earlier
 * windows, whose rows are gone. Counters that add up rows get that part from here.
 */
#pragma once

#include "analysis/usage/usage.h"

enum { PAST_STRETCHES_MAX = 64 };

/* A window, or several old ones together. */
struct past_stretch {
    double length_ns;
    double busy_ns[ENGINES_MAX];
};

/* A zeroed book is that of a capture which has just begun. */
struct credit_book {
    struct reading names; /* gives each class its place in `busy_ns` */
    size_t stretch_count;
    struct past_stretch stretches[PAST_STRETCHES_MAX]; /* the oldest first */
};

/* Enters the next window, and completes the credits in its summary. */
void credit_book_add_window(struct credit_book *book, struct usage *window);
