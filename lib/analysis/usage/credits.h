/*
 * The busy time that a capture's readings have credited so far. A job that is credited late may
 * have begun in an earlier window, or before the capture, so each window hands the book to the
 * next.
 */
#pragma once

#include "platform/reading.h"

struct credit_account {
    char engine[SHORT_NAME_SIZE];
    double ns;
    double unsettled_ns; /* of that, since no job was last overdue */
};

/* A zeroed book is that of a capture which has just begun. */
struct credit_book {
    int64_t covered_ns;
    size_t count;
    struct credit_account accounts[ENGINES_MAX];
    double busiest_ns;
    double busiest_unsettled_ns;
    bool was_settled; /* a reading of this window had no job overdue */
};

/* Comes before that reading's credits. */
void credit_book_turn(struct credit_book *book, int64_t ns, bool is_overdue);

/* Returns the part of `ns` that can have been worked since the capture began. */
double credit_book_enter(struct credit_book *book, const char *engine, double ns);

/* Ends a window. Returns what the busiest class has gained in it. */
double credit_book_close_window(struct credit_book *book);
