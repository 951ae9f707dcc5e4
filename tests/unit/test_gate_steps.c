#include "../bench/trend_simulation.h"
#include "unit.h"

enum { TRENDS = 2000 };

/* The runs that are marked, as the digits of a number. NaN stands for a run with no figure. */
#define MARKED(...) marked((double[]){__VA_ARGS__}, LENGTH(((double[]){__VA_ARGS__})))

static size_t marked(const double *means, size_t count)
{
    struct moments figures[TREND_RUNS_MAX] = {0};
    for (size_t i = 0; i < count; i++)
        if (!isnan(means[i]))
            moments_add(&figures[i], means[i]);
    struct level_step steps[STEPS_MAX];
    size_t digits = 0, found = steps_find(figures, count, steps);
    for (size_t i = 0; i < found; i++)
        digits = 10 * digits + steps[i].at;
    return digits;
}

TEST(steps_do_not_hide_each_other)
{
    CU_ASSERT_EQUAL(MARKED(10, 10.1, 9.9, 20, 20.2, 19.9, 10, 10.1, 9.9), 36);
    CU_ASSERT_EQUAL(MARKED(1, 1.01, 2, 2.01, 4, 4.02, 800, 803), 246);
    CU_ASSERT_EQUAL(MARKED(0, 0, 0, 5, 5), 3);
    CU_ASSERT_EQUAL(MARKED(-4, -4, -2, -2), 2);
}

TEST(what_is_unknown_steady_or_tiny_is_no_step)
{
    CU_ASSERT_EQUAL(MARKED(7, 7, NAN, 7, 7), 0);
    CU_ASSERT_EQUAL(MARKED(NAN, NAN, NAN), 0);
    CU_ASSERT_EQUAL(MARKED(1, NAN, 9), 0);
    CU_ASSERT_EQUAL(MARKED(7, 7, NAN, 9, 9), 3);
    CU_ASSERT_EQUAL(MARKED(1000, 1000, 1009, 1009), 0);
    CU_ASSERT_EQUAL(MARKED(1000, 1000, 1011, 1011), 2);
    CU_ASSERT_EQUAL(MARKED(1e308, -1e308, 1e308, -1e308), 0);
}

TEST(noise_seldom_steps_and_a_tenth_is_found)
{
    CU_ASSERT(simulate_trends((struct history){20, 1, .noise = 0.03}, TRENDS).false_alarms < 2.5);
    CU_ASSERT(simulate_trends((struct history){20, 5, .noise = 0.03}, TRENDS).false_alarms < 1.5);
    CU_ASSERT(simulate_trends((struct history){20, 5, 0.03, .drift = 0.03}, TRENDS).false_alarms <
              5);
    CU_ASSERT(simulate_trends((struct history){20, 5, 0.03, 0, 0.10, 9, 12}, TRENDS).hits > 99);
    CU_ASSERT(simulate_trends((struct history){20, 5, 0.03, 0, 0.10, 20, 20}, TRENDS).hits > 98);
}

TEST(the_band_of_noise_ends_where_a_change_turns_significant)
{
    struct moments before = {5, 100, .squares = 40}, after = {3, 100, .squares = 90};
    after.mean += least_significant_difference(before, after);
    CU_ASSERT_DOUBLE_EQUAL(difference_p_value(before, after), SIGNIFICANCE_LEVEL, 1e-6);
    before = after = (struct moments){1, .mean = 100};
    CU_ASSERT(isnan(least_significant_difference(before, after)));
}
