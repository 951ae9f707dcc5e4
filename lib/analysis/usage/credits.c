#include "analysis/usage/credits.h"

static double busiest_ns(const struct past_stretch *stretch)
{
    double most_ns = 0;
    for (size_t i = 0; i < ENGINES_MAX; i++)
        most_ns = fmax(most_ns, stretch->busy_ns[i]);
    return most_ns;
}

/*
 * Fills the class's idle time from the newest stretch back, and returns what found room: the rest
 * ran before the capture. The busiest class gains only where no other was as busy.
 */
static double fill_past(struct credit_book *book, size_t place, double ns, double *busiest_gain_ns)
{
    double placed_ns = 0;
    for (size_t i = book->stretch_count; i-- > 0 && placed_ns < ns;) {
        struct past_stretch *stretch = &book->stretches[i];
        double part_ns = fmin(ns - placed_ns, stretch->length_ns - stretch->busy_ns[place]);
        *busiest_gain_ns += fmax(stretch->busy_ns[place] + part_ns - busiest_ns(stretch), 0);
        stretch->busy_ns[place] += part_ns;
        placed_ns += part_ns;
    }
    return placed_ns;
}

/* Joins the pair that is shortest for its age, so a job of any length finds its start in detail. */
static void join_a_pair(struct credit_book *book)
{
    struct past_stretch *end = book->stretches + book->stretch_count, *chosen = end - 2;
    double age_ns = 0, least = INFINITY;
    for (struct past_stretch *newer = end - 1; newer > book->stretches; newer--) {
        age_ns += newer->length_ns;
        double coarseness = (newer[-1].length_ns + newer->length_ns) / age_ns;
        chosen = coarseness < least ? newer - 1 : chosen;
        least = fmin(least, coarseness);
    }
    chosen->length_ns += chosen[1].length_ns;
    for (size_t i = 0; i < ENGINES_MAX; i++)
        chosen->busy_ns[i] += chosen[1].busy_ns[i];
    memmove(chosen + 1, chosen + 2, (size_t)(end - chosen - 2) * sizeof *chosen);
    book->stretch_count--;
}

void credit_book_add_window(struct credit_book *book, struct usage *window)
{
    if (!window->covered_ns)
        return;
    struct reading *summary = &window->summary;
    struct past_stretch own = {.length_ns = (double)window->covered_ns};
    double gain_ns = 0;
    for (size_t i = 0; i < summary->engine_count; i++) {
        size_t place = reading_place_engine(&book->names, &summary->engines[i]);
        if (place == ENGINES_MAX)
            continue;
        own.busy_ns[place] = summary->credited_ns[i];
        summary->credited_ns[i] += fill_past(book, place, window->earlier_ns[i], &gain_ns);
    }
    summary->busiest_credited_ns = gain_ns + usage_busiest_engine(window).sum / 100;
    if (book->stretch_count == PAST_STRETCHES_MAX)
        join_a_pair(book);
    book->stretches[book->stretch_count++] = own;
}
