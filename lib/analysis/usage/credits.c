#include "analysis/usage/credits.h"

#include "base/text.h"

void credit_book_turn(struct credit_book *book, int64_t ns, bool is_overdue)
{
    book->covered_ns += ns;
    book->was_settled |= !is_overdue;
}

/* NULL when there is no room for another. */
static struct credit_account *account_of(struct credit_book *book, const char *engine)
{
    for (size_t i = 0; i < book->count; i++)
        if (strcmp(book->accounts[i].engine, engine) == 0)
            return &book->accounts[i];
    if (book->count == ENGINES_MAX)
        return NULL;
    TEXT_SET(book->accounts[book->count].engine, engine);
    return &book->accounts[book->count++];
}

/* Adds what fits into the time that the balance has left idle, and returns that. */
static double fill(const struct credit_book *book, double *balance_ns, double ns)
{
    double fitting_ns = fmax(fmin(ns, (double)book->covered_ns - *balance_ns), 0);
    *balance_ns += fitting_ns;
    return fitting_ns;
}

double credit_book_enter(struct credit_book *book, const char *engine, double ns)
{
    struct credit_account *account = account_of(book, engine);
    if (!account)
        return NAN;
    double fitting_ns = fill(book, &account->ns, ns);
    account->unsettled_ns += fitting_ns;
    return fitting_ns;
}

/*
 * A late job ran beside what other classes were credited meanwhile. So the classes are compared
 * over all the windows for which it was overdue.
 */
double credit_book_close_window(struct credit_book *book)
{
    double most_ns = 0;
    for (struct credit_account *it = book->accounts; it < book->accounts + book->count; it++) {
        most_ns = fmax(most_ns, it->unsettled_ns);
        it->unsettled_ns = book->was_settled ? 0 : it->unsettled_ns;
    }
    double gained_ns = fill(book, &book->busiest_ns, most_ns - book->busiest_unsettled_ns);
    book->busiest_unsettled_ns = book->was_settled ? 0 : most_ns;
    book->was_settled = false;
    return gained_ns;
}
