#include "gate/trend.h"

#include "base/key_index.h"

/* Runs times names times metrics. Files whose names all differ could otherwise fill the memory. */
enum { FIGURES_MAX = 1 << 24 };

const char *const shift_kind_names[SHIFT_KIND_COUNT] = {
    [SHIFT_STEP] = "step", [SHIFT_NEW] = "new", [SHIFT_GONE] = "gone"};

static bool survey_runs(struct trend *trend, struct lineup *lineup, struct error *error)
{
    const struct evidence *previous = NULL;
    ARRAY_FOREACH (run, &lineup->runs) {
        struct circumstances *found = array_append(&trend->circumstances);
        if (!found)
            return fail_no_memory(error);
        circumstances_find(found, *run, previous);
        previous = evidence_emptiness(*run) ? previous : *run;
    }
    const struct evidence *first = *lineup->runs.items;
    return previous || fail_measure(error, "no run has data; %s: %s", first->file_name,
                                    evidence_emptiness(first));
}

/* One warning stands for all, so it must not read as if only the first lacked data. */
static void warn_of_gaps(struct lineup *lineup)
{
    struct warning first = {0};
    struct warnings own;
    size_t count = 0;
    ARRAY_FOREACH (run, &lineup->runs) {
        own.count = 0;
        evidence_warn_of_gaps(*run, &own, WARN_RUN_LOSSY);
        if (own.count && count++ == 0)
            first = *own.items;
    }
    if (count == 1)
        warnings_put(&lineup->warnings, &first);
    else if (count)
        warnings_add(&lineup->warnings, WARN_RUN_LOSSY, "%zu of %zu runs lack data. The first: %s",
                     count, lineup->runs.count, first.message);
}

/* A shell sorts files by name, which for commits is no order at all. */
static void warn_of_order(struct lineup *lineup)
{
    const struct evidence *previous = NULL;
    ARRAY_FOREACH (run, &lineup->runs) {
        int64_t wall_ns = (*run)->run.result.wall_zero_ns;
        if (previous && wall_ns > 0 && wall_ns < previous->run.result.wall_zero_ns)
            warnings_add(&lineup->warnings, WARN_OUT_OF_ORDER,
                         "%s follows %s, but was measured before it; to order the runs by their "
                         "times, give --chronological",
                         (*run)->file_name, previous->file_name);
        previous = wall_ns > 0 ? *run : previous;
    }
}

/* Repeats tell nothing of how their extreme varies. */
static bool add_steps(struct metric_history *history)
{
    struct moments figures[TREND_RUNS_MAX];
    enum metric_nature nature = metric_nature(history->column);
    bool is_extreme = nature == NATURE_MAXIMUM || nature == NATURE_MINIMUM;
    for (size_t i = 0; i < history->figures.count; i++) {
        struct moments figure = history->figures.items[i];
        figures[i] =
            is_extreme ? (struct moments){MIN(figure.count, 1), figure.mean, 0, figure.uncertainty}
                       : figure;
    }
    struct level_step steps[STEPS_MAX];
    size_t count = steps_find(figures, history->figures.count, steps);
    for (size_t i = 0; i < count; i++)
        if (!array_extend(&history->shifts, (&(struct shift){SHIFT_STEP, .step = steps[i]}), 1))
            return false;
    return true;
}

static bool add_comings_and_goings(struct metric_history *history, const struct lineup *lineup)
{
    enum presence known = ROW_PERHAPS_HIDDEN;
    struct moments last = {0};
    for (size_t i = 0; history->name && i < history->figures.count; i++) {
        enum presence presence = evidence_attendance(lineup->runs.items[i], history->name).presence;
        if (presence == ROW_PERHAPS_HIDDEN || evidence_emptiness(lineup->runs.items[i]))
            continue;
        struct shift shift = {presence == ROW_PRESENT ? SHIFT_NEW : SHIFT_GONE,
                              .step = {i, last, history->figures.items[i], NAN}};
        if (known != ROW_PERHAPS_HIDDEN && presence != known &&
            !array_extend(&history->shifts, &shift, 1))
            return false;
        known = presence;
        last = history->figures.items[i];
    }
    return true;
}

/* A step may have come at any run since the last that has a figure. */
static bool has_other_causes(const struct trend *trend, const struct metric_history *history,
                             const struct shift *shift)
{
    for (size_t run = shift->step.at; run > 0; run--) {
        const struct circumstances *own = &trend->circumstances.items[run];
        if (*own->novelty || *own->doubt || *own[-1].doubt)
            return true;
        if (shift->kind != SHIFT_STEP || history->figures.items[run - 1].count)
            break;
    }
    return false;
}

static int by_run(const void *left_item, const void *right_item)
{
    const struct shift *left = left_item, *right = right_item;
    int order = COMPARE(left->step.at, right->step.at);
    return order ? order : COMPARE(left->kind, right->kind);
}

static bool add_history(struct trend *trend, const char *name, const struct column *column)
{
    struct metric_history *history = array_append(&trend->histories);
    if (!history)
        return false;
    *history = (struct metric_history){name, .column = column};
    ARRAY_FOREACH (run, &trend->lineup->runs) {
        struct moments figure = evidence_figure(*run, name, column);
        if (!array_extend(&history->figures, &figure, 1))
            return false;
    }
    if (!add_steps(history) || !add_comings_and_goings(history, trend->lineup))
        return false;
    array_sort(&history->shifts, by_run);
    ARRAY_FOREACH (shift, &history->shifts)
        shift->is_doubtful = has_other_causes(trend, history, shift);
    return true;
}

/* Names have one unit, so their steps compare as they are. Those of the total compare as shares. */
static void weigh(struct metric_history *history, const struct metric_history *leading)
{
    ARRAY_FOREACH (shift, &leading->shifts) {
        double before = shift->step.before.mean, after = shift->step.after.mean;
        double scale = history->name ? 1 : fmax(fabs(before), fabs(after));
        history->weight = fmax(history->weight, fabs(after - before) / scale);
    }
    ARRAY_FOREACH (figure, &leading->figures)
        history->size = history->name ? fmax(history->size, fabs(figure->mean)) : 0;
}

static bool add_subject(struct trend *trend, const char *name, struct error *error)
{
    const struct lineup *lineup = trend->lineup;
    size_t first = trend->histories.count;
    if ((first + lineup->columns.count) * lineup->runs.count > FIGURES_MAX)
        return fail_input(error, "the runs have more than %d figures; choose metrics with -c",
                          FIGURES_MAX);
    ARRAY_FOREACH (column, &lineup->columns)
        if (!add_history(trend, name, column))
            return fail_no_memory(error);
    struct metric_history *own = trend->histories.items + first;
    for (size_t i = 0; i < lineup->columns.count; i++)
        weigh(&own[i], name ? &own[lineup->leading - lineup->columns.items] : &own[i]);
    return true;
}

static bool add_names(struct trend *trend, struct error *error)
{
    struct key_index seen = {0};
    bool added = true;
    ARRAY_FOREACH (run, &trend->lineup->runs)
        ARRAY_FOREACH (row, &(*run)->run.rows) {
            const char *name = row_name(row);
            size_t known = seen.keys.count, number = key_index_add(&seen, name, strlen(name));
            added = added && (number != KEY_ABSENT || fail_no_memory(error)) &&
                    (number < known || add_subject(trend, name, error));
        }
    key_index_free(&seen);
    return added;
}

static int by_weight(const void *left_item, const void *right_item)
{
    const struct metric_history *left = left_item, *right = right_item;
    int order = COMPARE(right->weight, left->weight);
    order = order ? order : COMPARE(right->size, left->size);
    order = order || !left->name ? order : strcmp(left->name, right->name);
    return order ? order : COMPARE(left->column, right->column);
}

bool trend_make(struct trend *trend, struct lineup *lineup, const char *const *metrics,
                size_t metric_count, struct error *error)
{
    *trend = (struct trend){.lineup = lineup};
    warn_of_gaps(lineup);
    if (!survey_runs(trend, lineup, error) || !lineup_settle(lineup, metrics, metric_count, error))
        return false;
    warn_of_order(lineup);
    if (lineup->leading &&
        !(lineup_is_named(lineup) ? add_names(trend, error) : add_subject(trend, NULL, error)))
        return false;
    array_sort(&trend->histories, by_weight);
    return true;
}

const struct shift *history_shift_at(const struct metric_history *history, size_t run)
{
    size_t earlier = ARRAY_COUNT_BELOW(&history->shifts, step.at, run);
    const struct shift *next =
        earlier < history->shifts.count ? &history->shifts.items[earlier] : NULL;
    return next && next->step.at == run ? next : NULL;
}

void trend_free(struct trend *trend)
{
    ARRAY_FOREACH (history, &trend->histories) {
        array_free(&history->figures);
        array_free(&history->shifts);
    }
    array_free(&trend->histories);
    array_free(&trend->circumstances);
}
