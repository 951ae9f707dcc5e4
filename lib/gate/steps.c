#include "gate/steps.h"

#include "gate/estimates.h"
#include "gate/statistics.h"

/* Stricter than a diff's level, since a trend shows dozens of metrics and gets read every day. */
#define STEP_SIGNIFICANCE 0.01
/* Of the earlier level. Without it, the last digit of a very steady metric would step. */
#define LEAST_STEP 0.01

/* The known figures, divided into levels. */
struct staircase {
    size_t count;
    size_t places[TREND_RUNS_MAX]; /* their numbers among all figures */
    double heights[TREND_RUNS_MAX];
    double repeat_variance, repeat_freedom; /* of a height, as the repeats within it tell */
    size_t cuts;
    size_t edges[STEPS_MAX + 2]; /* level i is from edges[i] to before edges[i + 1] */
};

/* Noise grows with the level, so heights are logarithms where they can be. */
static void take_figures(struct staircase *stairs, const struct moments *figures, size_t count)
{
    bool takes_logarithms = true;
    for (size_t i = 0; i < count; i++)
        takes_logarithms &= !figures[i].count || figures[i].mean > 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        struct moments figure = figures[i];
        if (!figure.count)
            continue;
        stairs->places[stairs->count] = i;
        stairs->heights[stairs->count++] = takes_logarithms ? log(figure.mean) : figure.mean;
        squares +=
            figure.squares / (double)figure.count / (takes_logarithms ? pow(figure.mean, 2) : 1);
        stairs->repeat_freedom += (double)(figure.count - 1);
    }
    stairs->repeat_variance = squares / fmax(stairs->repeat_freedom, 1);
    stairs->edges[1] = stairs->count;
}

static struct moments heights_between(const struct staircase *stairs, size_t start, size_t end)
{
    struct moments moments = {0};
    for (size_t i = start; i < end; i++)
        moments_add(&moments, stairs->heights[i]);
    return moments;
}

struct cut {
    size_t at;   /* 0 where the heights are all alike */
    double gain; /* the squared error that it takes away */
};

static struct cut best_cut(const struct staircase *stairs, size_t start, size_t end)
{
    double mean = heights_between(stairs, start, end).mean, excess = 0;
    struct cut best = {0};
    for (size_t at = start + 1; at < end; at++) {
        excess += stairs->heights[at - 1] - mean;
        double gain = excess * excess * (double)(end - start) / (double)((at - start) * (end - at));
        if (gain > best.gain)
            best = (struct cut){at, gain};
    }
    return best;
}

/* A cut that was placed before its neighbours may have a better place between them. */
static void settle_cuts(struct staircase *stairs)
{
    size_t *edges = stairs->edges;
    for (size_t i = 1; i <= stairs->cuts; i++) {
        struct cut cut = best_cut(stairs, edges[i - 1], edges[i + 1]);
        edges[i] = cut.at ? cut.at : edges[i];
    }
}

static bool add_best_cut(struct staircase *stairs)
{
    struct cut best = {0};
    for (size_t i = 0; i <= stairs->cuts; i++) {
        struct cut cut = best_cut(stairs, stairs->edges[i], stairs->edges[i + 1]);
        best = cut.gain > best.gain ? cut : best;
    }
    if (!best.at)
        return false;
    size_t place = ++stairs->cuts + 1;
    for (; stairs->edges[place - 1] > best.at; place--)
        stairs->edges[place] = stairs->edges[place - 1];
    stairs->edges[place] = best.at;
    settle_cuts(stairs);
    return true;
}

/*
 * The scatter of runs about their levels holds the drift from day to day, which repeats cannot see.
 * So repeats set a floor, and add degrees of freedom only as far as they explain that scatter.
 */
static double chance_of_cut(const struct staircase *stairs, struct moments left,
                            struct moments right, double all_squares)
{
    double freedom = (double)(stairs->count - stairs->cuts - 1);
    double nearby =
        (left.squares + right.squares) / fmax((double)(left.count + right.count - 2), 1);
    double variance = fmax(fmax(all_squares / freedom, nearby), stairs->repeat_variance);
    if (!isfinite(variance) || left.mean == right.mean)
        return 1;
    if (variance == 0)
        return 0;
    freedom += stairs->repeat_freedom * pow(stairs->repeat_variance / variance, 2);
    double error = sqrt(variance * (1 / (double)left.count + 1 / (double)right.count));
    return 2 * (double)(stairs->count - 1) *
           student_tail(fabs(right.mean - left.mean) / error, freedom);
}

/* Fills in the chance of each cut, and returns the number of the likeliest to be noise. */
static size_t weigh_cuts(const struct staircase *stairs, double chances[STEPS_MAX])
{
    struct moments levels[STEPS_MAX + 1];
    double squares = 0;
    for (size_t i = 0; i <= stairs->cuts; i++) {
        levels[i] = heights_between(stairs, stairs->edges[i], stairs->edges[i + 1]);
        squares += levels[i].squares;
    }
    size_t weakest = 0;
    for (size_t i = 0; i < stairs->cuts; i++) {
        chances[i] = chance_of_cut(stairs, levels[i], levels[i + 1], squares);
        weakest = chances[i] > chances[weakest] ? i : weakest;
    }
    return weakest;
}

static void drop_weak_cuts(struct staircase *stairs, double chances[STEPS_MAX])
{
    while (stairs->cuts) {
        size_t weakest = weigh_cuts(stairs, chances);
        if (chances[weakest] < STEP_SIGNIFICANCE)
            return;
        memmove(&stairs->edges[weakest + 1], &stairs->edges[weakest + 2],
                (stairs->cuts-- - weakest) * sizeof *stairs->edges);
        settle_cuts(stairs);
    }
}

static struct moments level_of_figures(const struct staircase *stairs, size_t number,
                                       const struct moments *figures)
{
    struct moments level = {0};
    size_t start = stairs->edges[number], end = stairs->edges[number + 1];
    for (size_t i = start; i < end; i++) {
        moments_add(&level, figures[stairs->places[i]].mean);
        level.uncertainty += figures[stairs->places[i]].uncertainty / (double)(end - start);
    }
    return level;
}

/* It cuts too often and then takes back, since one step that is left in would hide the others. */
size_t steps_find(const struct moments *figures, size_t count, struct level_step steps[STEPS_MAX])
{
    struct staircase stairs = {0};
    take_figures(&stairs, figures, count);
    size_t cuts_max = stairs.count < 3 ? 0 : MIN(stairs.count / 2, STEPS_MAX);
    while (stairs.cuts < cuts_max && add_best_cut(&stairs))
        continue;
    double chances[STEPS_MAX] = {0};
    drop_weak_cuts(&stairs, chances);
    size_t found = 0;
    for (size_t i = 0; i < stairs.cuts; i++) {
        struct level_step step = {stairs.places[stairs.edges[i + 1]],
                                  level_of_figures(&stairs, i, figures),
                                  level_of_figures(&stairs, i + 1, figures), chances[i]};
        if (fabs(step.after.mean - step.before.mean) >= LEAST_STEP * fabs(step.before.mean) &&
            !uncertainty_covers(step.after, step.before, 1, 0))
            steps[found++] = step;
    }
    return found;
}
