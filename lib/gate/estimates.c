#include "gate/estimates.h"

#include "rows/traits.h"

/* How far the work is taken to have differed while a set was off duty. Nothing bounds it. */
#define UNSEEN_DIFFERENCE 0.2

/* A row does not tell which set a metric is of, so the least coverage counts; with none, 0. */
static double scaling_error(const struct row *row, size_t column)
{
    if (!row->table->columns[column].is_scaled)
        return 0;
    double percent = NAN;
    for (size_t i = 0; i < row->table->column_count; i++)
        if (column_is_coverage(&row->table->columns[i]))
            percent = fmin(percent, value_as_real(row->values[i]));
    double unseen = 1 - fmin(fmax(percent, 0), 100) / 100;
    return UNSEEN_DIFFERENCE * unseen * fabs(value_as_real(row->values[column]));
}

void estimates_add(struct estimates *estimates, const struct row *row, size_t column, double factor)
{
    sample_add(&estimates->values, factor * value_as_real(row->values[column]));
    double uncertainty = row->uncertainties ? value_as_real(row->uncertainties[column]) : 0;
    estimates->uncertainty_sum +=
        isnan(uncertainty) ? INFINITY : factor * hypot(uncertainty, scaling_error(row, column));
}

struct moments estimates_figure(struct estimates estimates, const struct column *column,
                                size_t absences)
{
    struct moments figure = sample_figure(estimates.values, column, absences);
    /* Their mean: what a fit gets wrong it gets wrong in every run. */
    figure.uncertainty = figure.count ? estimates.uncertainty_sum / (double)figure.count : 0;
    return figure;
}

bool uncertainty_covers(struct moments figure, struct moments other, double scale, double offset)
{
    double reach = hypot(figure.uncertainty, scale != 0 ? scale * other.uncertainty : 0);
    return reach > 0 && fabs(figure.mean - scale * other.mean - offset) <= reach;
}
