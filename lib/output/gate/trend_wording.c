#include "output/gate/trend_wording.h"

#include "output/phrases.h"
#include "output/terminal.h"

enum { RUNS_LISTED_MAX = 20, FEW_RUNS = 6 };

/* Of the largest figure. */
#define LEAST_RANGE 0.1

const char *word_run(const struct lineup *lineup, size_t run)
{
    const struct evidence *evidence = lineup->runs.items[run];
    const char *label = evidence->run.result.provenance.label;
    return *label ? label : evidence->file_name;
}

struct sentence word_step(const struct trend *trend, const struct shift *shift, size_t name_columns)
{
    const struct level_step *step = &shift->step;
    const struct evidence *run = trend->lineup->runs.items[step->at];
    const char *name = word_run(trend->lineup, step->at), *slash = strrchr(name, '/');
    struct quantity change = word_change(step->before, step->after);
    const char *what = shift->kind != SHIFT_STEP ? shift_kind_names[shift->kind] : change.text;
    struct sentence words = {""};
    SAY(words, "%s at %zu (%s)%s", *what ? what : "from 0", step->at + 1,
        text_shorten(slash && name == run->file_name ? slash + 1 : name, name_columns).text,
        shift->is_doubtful ? " !" : "");
    return words;
}

struct sentence word_circumstances(const struct circumstances *circumstances)
{
    struct sentence words = {""};
    SAY(words, "%s%s%s", circumstances->novelty,
        *circumstances->novelty && *circumstances->doubt ? "; " : "", circumstances->doubt);
    TEXT_SET(words.text, words.text);
    return words;
}

struct sentence word_machine(const struct evidence *evidence)
{
    const struct result *result = &evidence->run.result;
    struct phrase device = phrase_device(&result->gpu);
    struct sentence words = {""};
    SAY(words, "%s", *device.text ? device.text : "no known GPU");
    if (*result->gpu.driver_version)
        SAY(words, ", driver %s", result->gpu.driver_version);
    if (*result->provenance.kernel)
        SAY(words, ", Linux %s", result->provenance.kernel);
    if (*result->set)
        SAY(words, ", set %s", result->set);
    return words;
}

struct sentence word_latest_machine(const struct lineup *lineup)
{
    size_t run = lineup->runs.count - 1;
    while (run > 0 && evidence_emptiness(lineup->runs.items[run]))
        run--;
    return word_machine(lineup->runs.items[run]);
}

struct height_range range_to_draw(double least, double most)
{
    double lacking = fmax(LEAST_RANGE * fmax(fabs(least), fabs(most)) - (most - least), 0);
    bool is_all_zero = least == 0 && most == 0;
    return (struct height_range){least - lacking / 2, is_all_zero ? 1 : most + lacking / 2};
}

static struct sample means_between(const struct metric_history *history, size_t start, size_t end)
{
    struct sample means = {0};
    for (size_t run = start; run < end; run++)
        if (history->figures.items[run].count)
            sample_add(&means, history->figures.items[run].mean);
    return means;
}

struct sentence word_sparkline(const struct metric_history *history, size_t columns, bool unicode)
{
    size_t runs = history->figures.count, marks = MIN(runs, columns);
    struct sample all = means_between(history, 0, runs);
    struct height_range range = range_to_draw(all.least, all.most);
    struct sentence words = {""};
    for (size_t mark = 0; mark < marks; mark++) {
        struct moments own =
            means_between(history, mark * runs / marks, (mark + 1) * runs / marks).moments;
        /* The half keeps a flat line off the border between two marks. */
        double level = (TERMINAL_LEVELS - 0.5) * (own.mean - range.low) / (range.high - range.low);
        size_t height = 1 + (size_t)fmin(fmax(level, 0), TERMINAL_LEVELS - 1);
        SAY(words, "%s", own.count ? terminal_levels[unicode][height] : "?");
    }
    return words;
}

bool history_is_shown(const struct trend *trend, const struct metric_history *history)
{
    struct sample all = means_between(history, 0, history->figures.count);
    return trend->lineup->columns_were_chosen || lineup_is_brief(trend->lineup) || all.least != 0 ||
           all.most != 0;
}

bool run_is_listed(const struct trend *trend, size_t run)
{
    const struct circumstances *own = &trend->circumstances.items[run];
    size_t runs = trend->circumstances.count;
    if (runs <= RUNS_LISTED_MAX || run == 0 || run == runs - 1 || *own->doubt || *own->novelty)
        return true;
    ARRAY_FOREACH (history, &trend->histories)
        if (history_shift_at(history, run) || history_shift_at(history, run + 1))
            return true;
    return false;
}

bool shorten_histories(struct elisions *names, const struct trend *trend, size_t columns)
{
    ARRAY_FOREACH (history, &trend->histories)
        if (history->name && !elisions_add(names, history->name))
            return false;
    return elisions_settle(names, MIN(columns, NAME_COLUMNS_MOST));
}

struct sentence word_trend_summary(const struct trend *trend)
{
    const struct lineup *lineup = trend->lineup;
    size_t shown = 0, moved = 0;
    ARRAY_FOREACH (history, &trend->histories) {
        shown += history_is_shown(trend, history);
        moved += history_is_shown(trend, history) && history->shifts.count;
    }
    struct sentence words = {""};
    SAY(words, "Over %zu runs, %zu of %zu ", lineup->runs.count, moved, shown);
    if (!lineup_is_named(lineup))
        SAY(words, "metric%s stepped.", text_plural(shown));
    else if (lineup_is_by_name(lineup))
        SAY(words, "name%s came, went or stepped in %s.", text_plural(shown),
            lineup->leading->name);
    else
        SAY(words, "metric%s of a name came, went or stepped.", text_plural(shown));
    return words;
}

struct sentence word_trend_footnote(const struct trend *trend)
{
    size_t hidden = 0, most_repeats = 0;
    bool any_is_doubtful = false;
    ARRAY_FOREACH (history, &trend->histories) {
        hidden += !history_is_shown(trend, history);
        ARRAY_FOREACH (shift, &history->shifts)
            any_is_doubtful |= shift->is_doubtful;
    }
    ARRAY_FOREACH (run, &trend->lineup->runs)
        most_repeats = MAX(most_repeats, (*run)->repeats);
    struct sentence words = {"A step is a move between two levels that stands out from the scatter "
                             "of the runs; the largest comes first."};
    if (most_repeats < 2 && trend->lineup->runs.count < FEW_RUNS)
        SAY(words, " So few runs hide most steps; measure with gpuprof stat -r 5.");
    if (any_is_doubtful)
        SAY(words,
            " One with ! may not be the program's: see the notes on that run and the one before.");
    if (lineup_is_brief(trend->lineup))
        SAY(words, " For other metrics, give -c.");
    if (hidden)
        SAY(words, " Left out, as zero or unknown in every run: %zu.", hidden);
    return words;
}
