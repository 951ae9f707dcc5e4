#include "analysis/doubt.h"

#include <float.h>

#include "base/unit.h"

/* A figure is withheld when its interval reaches further than this, to either side. */
#define POINTS_MAX 20.0
#define PART_MAX 0.5
#define FREQUENCY_PART_MAX 0.1

enum {
    LANE_SUMS,
    LANE_USUAL,
    LANE_CENTRE,
    LANE_VARIANTS,
    LANE_COUNT = LANE_VARIANTS + DOUBT_VARIANTS
};
_Static_assert((int)LANE_COUNT <= PROGRAM_LANES, "all run side by side");

struct figure {
    enum unit_kind kind;
    struct figure *family; /* the first with the same group and unit */
    double centre, margin;
    double size;        /* its own or the usual one, whichever is larger */
    double family_size; /* in the first: the largest of those that are known well */
};

struct estimator {
    struct program *program;
    size_t count;
    struct value *lane;
    struct figure figures[];
};

struct estimator *estimator_new(struct evaluator *evaluator)
{
    size_t count;
    const struct column *columns = evaluator_columns(evaluator, &count);
    struct estimator *made =
        calloc(1, sizeof *made + count * (sizeof *made->figures + sizeof *made->lane));
    if (!made)
        return NULL;
    *made = (struct estimator){evaluator_program(evaluator), count,
                               (struct value *)(made->figures + count)};
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (strcmp(columns[first].unit, columns[i].unit) != 0 ||
               strcmp(columns[first].group, columns[i].group) != 0)
            first++;
        made->figures[i] =
            (struct figure){unit_find(columns[i].unit)->kind, .family = &made->figures[first]};
    }
    return made;
}

static void run_lanes(struct program *program, const struct counter_sums *sums,
                      const struct counter_doubt *doubt)
{
    program_load(program, LANE_SUMS, sums);
    program_load(program, LANE_USUAL, &doubt->usual);
    program_load(program, LANE_CENTRE, &doubt->centre);
    for (size_t i = 0; i < DOUBT_VARIANTS; i++)
        program_load(program, LANE_VARIANTS + i, &doubt->variants[i]);
    program_run(program, LANE_COUNT);
}

/* A variant that cannot be evaluated makes the margin NaN. */
static void find_margins(struct estimator *estimator)
{
    struct figure *figures = estimator->figures;
    program_results(estimator->program, LANE_CENTRE, estimator->lane);
    for (size_t i = 0; i < estimator->count; i++)
        figures[i] = (struct figure){figures[i].kind, figures[i].family,
                                     .centre = value_as_real(estimator->lane[i])};
    for (size_t lane = LANE_VARIANTS; lane < LANE_COUNT; lane++) {
        program_results(estimator->program, lane, estimator->lane);
        for (size_t i = 0; i < estimator->count; i++) {
            double distance = value_as_real(estimator->lane[i]) - figures[i].centre;
            figures[i].margin += distance * distance;
        }
    }
    for (size_t i = 0; i < estimator->count; i++)
        figures[i].margin = sqrt(figures[i].margin);
}

static bool is_telling(const struct figure *figure, double size)
{
    if (figure->kind == UNIT_PERCENT)
        return figure->margin <= POINTS_MAX;
    return figure->margin <=
           (figure->kind == UNIT_FREQUENCY ? FREQUENCY_PART_MAX : PART_MAX) * size;
}

/* An estimate above 100% is wrong by that much at least. */
static void keep_possible(struct figure *figure, struct value *value)
{
    double excess = value_as_real(*value) - 100;
    if (figure->kind != UNIT_PERCENT || !(excess > 0 && figure->margin > 0))
        return;
    figure->margin = fmax(figure->margin, excess);
    *value = value_real(100);
}

/* That a kernel writes next to nothing, beside what it reads or others write, is worth knowing. */
static void find_sizes(struct estimator *estimator, struct value *values)
{
    program_results(estimator->program, LANE_USUAL, estimator->lane);
    for (size_t i = 0; i < estimator->count; i++) {
        struct figure *figure = &estimator->figures[i];
        keep_possible(figure, &values[i]);
        figure->size =
            fmax(fabs(value_as_real(values[i])), fabs(value_as_real(estimator->lane[i])));
        if (is_telling(figure, figure->size))
            figure->family->family_size = fmax(figure->family->family_size, figure->size);
    }
}

void estimator_run(struct estimator *estimator, const struct counter_sums *sums,
                   const struct counter_doubt *doubt, struct value *values,
                   struct value *uncertainties)
{
    run_lanes(estimator->program, sums, doubt);
    program_results(estimator->program, LANE_SUMS, values);
    find_margins(estimator);
    find_sizes(estimator, values);
    for (size_t i = 0; i < estimator->count; i++) {
        const struct figure *figure = &estimator->figures[i];
        uncertainties[i] =
            value_known(values[i]) ? value_real(fmin(figure->margin, DBL_MAX)) : value_unknown();
        if (!is_telling(figure, figure->family->family_size))
            values[i] = value_unknown();
    }
}
