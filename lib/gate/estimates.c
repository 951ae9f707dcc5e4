#include "gate/estimates.h"

void estimates_add(struct estimates *estimates, const struct row *row, size_t column, double factor)
{
    sample_add(&estimates->values, factor * value_as_real(row->values[column]));
    double uncertainty = row->uncertainties ? value_as_real(row->uncertainties[column]) : 0;
    estimates->uncertainty_sum += isnan(uncertainty) ? INFINITY : factor * uncertainty;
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
