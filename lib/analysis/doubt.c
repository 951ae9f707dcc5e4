#include "analysis/doubt.h"

/* A figure is withheld when its interval reaches further than this, to either side. */
#define POINTS_MAX 20.0
#define PART_MAX 0.5

enum {
    LANE_SUMS,
    LANE_USUAL,
    LANE_CENTRE,
    LANE_VARIANTS,
    LANE_COUNT = LANE_VARIANTS + DOUBT_VARIANTS
};
_Static_assert((int)LANE_COUNT <= PROGRAM_LANES, "all run side by side");

static void run(struct program *program, const struct counter_sums *sums,
                const struct counter_doubt *doubt)
{
    program_load(program, LANE_SUMS, sums);
    program_load(program, LANE_USUAL, &doubt->usual);
    program_load(program, LANE_CENTRE, &doubt->centre);
    for (size_t i = 0; i < DOUBT_VARIANTS; i++)
        program_load(program, LANE_VARIANTS + i, &doubt->variants[i]);
    program_run(program, LANE_COUNT);
}

/* That a kernel moves next to no bytes, beside what the others move, is worth knowing. */
static bool is_telling(const struct column *column, double value, double margin, double usual)
{
    if (strcmp(column->unit, "percent") == 0)
        return margin <= POINTS_MAX && value - margin <= POSSIBLE_PERCENT_MAX;
    return margin <= PART_MAX * fmax(fabs(value), fabs(usual));
}

void doubt_evaluate(struct evaluator *evaluator, const struct counter_sums *sums,
                    const struct counter_doubt *doubt, const struct estimates *estimates)
{
    size_t count;
    const struct column *columns = evaluator_columns(evaluator, &count);
    struct program *program = evaluator_program(evaluator);
    struct value *centre = estimates->scratch, *other = centre + count,
                 *margins = estimates->uncertainties;
    run(program, sums, doubt);
    program_results(program, LANE_SUMS, estimates->values);
    program_results(program, LANE_CENTRE, centre);
    memset(margins, 0, count * sizeof *margins);
    for (size_t lane = LANE_VARIANTS; lane < LANE_COUNT; lane++) {
        program_results(program, lane, other);
        for (size_t i = 0; i < count; i++) {
            double distance = value_as_real(other[i]) - value_as_real(centre[i]);
            margins[i].real += distance * distance;
        }
    }
    program_results(program, LANE_USUAL, other);
    for (size_t i = 0; i < count; i++) {
        struct value *value = &estimates->values[i];
        double margin = sqrt(margins[i].real);
        estimates->is_withheld[i] =
            value_known(*value) && margin != 0 &&
            !is_telling(&columns[i], value_as_real(*value), margin, value_as_real(other[i]));
        if (estimates->is_withheld[i])
            *value = value_unknown();
        margins[i] = value_known(*value) ? value_real(margin) : value_unknown();
    }
}
