#include "gate/statistics.h"

#include <float.h>

/* The share of the baseline that a rule with no tolerance must be able to see. */
#define DEFAULT_MARGIN 0.05
/* A normal variable passes this many deviations once in a hundred times. */
#define ONE_IN_A_HUNDRED 2.326
enum { RUNS_ADVISED_MIN = 5, RUNS_ADVISED_MAX = 1000000 };

/* The regularised incomplete beta function, by its hypergeometric series (DLMF 8.17.8). */
static double beta_series(double x, double a, double b)
{
    double sum = 0, term = 1;
    for (unsigned int n = 0; term > sum * DBL_EPSILON; n++) {
        sum += term;
        term *= x * (a + b + n) / (a + 1 + n);
    }
    return sum / a * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b));
}

double student_tail(double t, double degrees_of_freedom)
{
    double x = degrees_of_freedom / (degrees_of_freedom + t * t);
    double a = degrees_of_freedom / 2, b = 0.5;
    /* Each form is used where its terms shrink from the first. */
    double both_tails =
        x < (a + 1) / (a + b + 2) ? beta_series(x, a, b) : 1 - beta_series(1 - x, b, a);
    return t > 0 ? both_tails / 2 : 1 - both_tails / 2;
}

/* Of the difference between two means. All NaN with one run a side. */
struct noise {
    double variance; /* if each side had one run */
    double standard_error, degrees_of_freedom;
};

static struct noise noise_between(struct moments left, struct moments right)
{
    double left_count = (double)left.count, right_count = (double)right.count;
    /* A lone run is taken to be as noisy as the other side's. */
    double left_variance = pow(moments_deviation(left.count > 1 ? left : right), 2);
    double right_variance = pow(moments_deviation(right.count > 1 ? right : left), 2);
    double left_share = left_variance / left_count, right_share = right_variance / right_count;
    double both = left_share + right_share;
    struct noise noise = {left_variance + right_variance, sqrt(both), left_count + right_count - 2};
    if (left.count > 1 && right.count > 1)
        noise.degrees_of_freedom = 1 / (pow(left_share / both, 2) / (left_count - 1) +
                                        pow(right_share / both, 2) / (right_count - 1));
    return noise;
}

/* The chance that noise alone makes a difference as large as this. */
static double chance_of(double difference, struct noise noise)
{
    if (noise.standard_error == 0)
        return difference > 0 ? 0 : 1;
    return student_tail(difference / noise.standard_error, noise.degrees_of_freedom);
}

double difference_p_value(struct moments before, struct moments after)
{
    if (before.count < 2 && after.count < 2)
        return NAN;
    double chance = chance_of(fabs(after.mean - before.mean), noise_between(before, after));
    return fmin(1, 2 * chance);
}

double least_significant_difference(struct moments before, struct moments after)
{
    struct noise noise = noise_between(before, after);
    if (!(noise.standard_error > 0 && isfinite(noise.degrees_of_freedom)))
        return noise.standard_error;
    /* It takes 12.7 standard errors with one degree of freedom, and fewer with more. */
    double low = 0, high = 16 * noise.standard_error;
    for (int halvings = 0; halvings < 24; halvings++) {
        double middle = (low + high) / 2;
        *(2 * chance_of(middle, noise) < SIGNIFICANCE_LEVEL ? &high : &low) = middle;
    }
    return high;
}

static size_t runs_needed(struct noise noise, double margin, size_t fewest_so_far)
{
    double runs = ceil(noise.variance * pow(ONE_IN_A_HUNDRED / margin, 2));
    return runs <= RUNS_ADVISED_MAX ? MAX((size_t)runs, MAX(fewest_so_far + 1, RUNS_ADVISED_MIN))
                                    : 0;
}

struct test_result test_against_baseline(enum relation relation, struct limit limit,
                                         struct moments baseline, struct moments current)
{
    double bound = limit.scale * baseline.mean + limit.offset;
    bool holds = relation_holds(relation, current.mean, bound);
    struct test_result test = {holds ? DECISION_HOLDS : DECISION_BROKEN, NAN, 0};
    if (baseline.count < 2 && current.count < 2)
        return test;

    /* From here on, more is worse. A rule that demands a gain has a negative tolerance. */
    double sign = relation_is_lower_limit(relation) ? -1 : 1;
    double change = sign * (current.mean - baseline.mean);
    double tolerance = sign * (bound - baseline.mean);
    struct noise noise = noise_between(baseline, current);
    test.p_value = chance_of(change - fmin(tolerance, 0), noise);
    if (noise.standard_error == 0 || (!holds && test.p_value < SIGNIFICANCE_LEVEL))
        return test;

    /* To pass, the runs must rule out a change that is clearly past the limit. */
    double margin = tolerance != 0 ? fabs(tolerance) : DEFAULT_MARGIN * fabs(baseline.mean);
    bool is_ruled_out = chance_of(tolerance + margin - change, noise) < SIGNIFICANCE_LEVEL;
    if (is_ruled_out && (holds || tolerance == 0)) {
        test.decision = DECISION_HOLDS;
    } else {
        test.decision = DECISION_TOO_NOISY;
        test.runs_needed = runs_needed(noise, tolerance < 0 && !holds ? change - tolerance : margin,
                                       MIN(baseline.count, current.count));
    }
    return test;
}
