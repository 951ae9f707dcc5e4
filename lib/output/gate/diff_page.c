/* diff as a page: before and after, with each change drawn against its noise. */
#include "output/gate/formats.h"
#include "output/gate/page.h"
#include "output/gate/trend_wording.h"
#include "output/html/markup.h"

/* A longer bar is cut, or one metric that grew from almost nothing would flatten the rest. */
#define PERCENT_DRAWN_MAX 100.0

/* A change with the lengths that are drawn, each NaN when unknown. */
struct drawn_change {
    const struct change *change;
    double length, noise;
};

typedef ARRAY(struct drawn_change) drawn_changes;

/* Only the changes of one metric can be drawn in its unit. */
static struct drawn_change measure(const struct lineup *lineup, const struct change *change)
{
    double scale = lineup_is_by_name(lineup) ? 1 : 100 / fabs(change->before.mean);
    return (struct drawn_change){change, scale * change_shift(change),
                                 scale * change_noise(change)};
}

static int by_prominence(const void *left_item, const void *right_item)
{
    const struct drawn_change *left = left_item, *right = right_item;
    int order = COMPARE(change_is_quiet(left->change), change_is_quiet(right->change));
    order = order ? order : COMPARE(fmax(fabs(right->length), -1), fmax(fabs(left->length), -1));
    return order ? order : COMPARE(left->change, right->change);
}

/* Names are in order already. */
static bool choose(drawn_changes *chosen, const struct comparison *comparison)
{
    ARRAY_FOREACH (change, &comparison->changes) {
        struct drawn_change drawn = measure(comparison->lineup, change);
        if (change_is_shown(comparison, change) && !array_extend(chosen, &drawn, 1))
            return false;
    }
    if (!lineup_is_named(comparison->lineup))
        array_sort(chosen, by_prominence);
    return true;
}

static double full_length(const drawn_changes *chosen, const struct lineup *lineup)
{
    double longest = 0;
    ARRAY_FOREACH (drawn, chosen)
        longest =
            fmax(longest, fmax(fabs(drawn->length), isfinite(drawn->noise) ? drawn->noise : 0));
    return lineup_is_by_name(lineup) ? longest : fmin(longest, PERCENT_DRAWN_MAX);
}

static void print_bar(FILE *page, const struct drawn_change *drawn, double full)
{
    fputs("<td><div class=diff-bar>", page);
    double noise = 50 * fmin(drawn->noise / full, 1),
           length = 50 * fmin(fabs(drawn->length) / full, 1);
    if (drawn->noise > 0 && !isnan(drawn->length))
        fprintf(page, "<s style=\"inset-inline:%.2f%%\"></s>", 50 - noise);
    if (fabs(drawn->length) > 0)
        fprintf(page, "<i style=\"%s:50%%;width:%.2f%%\"></i>",
                drawn->length < 0 ? "right" : "left", length);
    fputs("</div>", page);
}

static void print_change(FILE *page, const struct drawn_change *drawn, double full)
{
    const struct change *change = drawn->change;
    const struct moments sides[] = {change->before, change->after};
    for (size_t i = 0; i < LENGTH(sides); i++)
        markup(page, "<td>%s<small>%s</small>", word_mean(sides[i], change->column).text,
               word_spread(sides[i]).text);
    markup(page, "<td>%s<small>%s</small>", word_change(change->before, change->after).text,
           word_shift(change_shift(change), change->column).text);
    print_bar(page, drawn, full);
    markup(page, "<td>%s", word_status(change));
    if (change->subject->name && change->subject->before.count != change->subject->after.count)
        markup(page, "<small>count %s</small>", word_counts(change->subject).text);
    fputc('\n', page);
}

static void print_lead(FILE *page, const drawn_changes *chosen, const struct lineup *lineup)
{
    size_t loud = 0, significant = 0;
    ARRAY_FOREACH (drawn, chosen) {
        loud += !change_is_quiet(drawn->change) && drawn->change->kind != CHANGE_UNKNOWN &&
                drawn->change->kind != CHANGE_HIDDEN;
        significant += drawn->change->kind == CHANGE_SIGNIFICANT;
    }
    fprintf(page, "<p class=diff-lead>Changed: %zu of %zu", loud, chosen->count);
    if (lineup_is_by_name(lineup))
        markup(page, ", in %s", lineup->leading->name);
    if (lineup->runs.items[0]->repeats > 1 || lineup->runs.items[1]->repeats > 1)
        fprintf(page,
                ", and %zu significantly.</p>\n<p class=note>A bar that leaves its grey band is "
                "more than noise; about one in 20 does so by chance.</p>\n",
                significant);
    else
        fputs(". With one run a side, any of it may be noise.</p>\n", page);
}

static void print_changes(FILE *page, const drawn_changes *chosen, const struct lineup *lineup,
                          const struct elisions *names)
{
    markup(page,
           "<div class=diff-changes><table><thead><tr><th>%s<th>Old<th>New<th>Change<th>Against "
           "the noise<th>Status<tbody>\n",
           lineup_is_named(lineup) ? groupings[lineup_grouping(lineup)].title : "Metric");
    double full = full_length(chosen, lineup);
    for (size_t i = 0; i < MIN(chosen->count, PAGE_ITEMS_MAX); i++) {
        const struct change *change = chosen->items[i].change;
        fputs(change_is_quiet(change) ? "<tr class=diff-quiet><th>" : "<tr><th>", page);
        diff_page_subject(page, lineup, names, change->subject->name, change->column);
        print_change(page, &chosen->items[i], full);
    }
    fputs("</table></div>\n", page);
}

static void print_sides(FILE *page, const struct comparison *comparison)
{
    struct circumstances before = {0}, after = {0};
    circumstances_find(&before, comparison->before, NULL);
    circumstances_find(&after, comparison->after, comparison->before);
    fputs("<ul class=diff-runs>", page);
    diff_page_run(page, "Old", comparison->before, word_circumstances(&before).text);
    diff_page_run(page, "New", comparison->after, word_circumstances(&after).text);
    fputs("</ul>\n", page);
}

bool diff_write_page(FILE *out, const struct comparison *comparison, struct error *error)
{
    drawn_changes chosen = {0};
    struct elisions names = {0};
    bool is_ready = choose(&chosen, comparison) && shorten_subjects(&names, comparison, SIZE_MAX);
    if (is_ready) {
        diff_page_begin(out, comparison->lineup, "diff");
        print_sides(out, comparison);
        print_lead(out, &chosen, comparison->lineup);
        print_changes(out, &chosen, comparison->lineup, &names);
        diff_page_end(out, chosen.count, word_diff_footnote(comparison).text);
    }
    array_free(&chosen);
    elisions_free(&names);
    return is_ready || fail_no_memory(error);
}
