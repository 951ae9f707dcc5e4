#include "../bench/gate_simulation.h"
#include "unit.h"

enum { GATES = 20000 };

static struct moments runs_of(size_t count, double mean, double deviation)
{
    return (struct moments){count, mean, .squares = deviation * deviation * (double)(count - 1)};
}

TEST(students_tail_matches_closed_forms_and_tables)
{
    for (int tenths = -100; tenths <= 100; tenths++) {
        double t = tenths / 10.0;
        CU_ASSERT_DOUBLE_EQUAL(student_tail(t, 1), 0.5 - atan(t) / M_PI, 1e-12);
        CU_ASSERT_DOUBLE_EQUAL(student_tail(t, 2), 0.5 - t / (2 * sqrt(2 + t * t)), 1e-12);
    }
    CU_ASSERT_DOUBLE_EQUAL(student_tail(1.8595, 8), 0.05, 1e-5);
    CU_ASSERT_DOUBLE_EQUAL(student_tail(2.7500, 30), 0.005, 1e-5);
    CU_ASSERT_DOUBLE_EQUAL(student_tail(1.96, 1e6), 0.025, 1e-5);
    CU_ASSERT_EQUAL(student_tail(INFINITY, 4), 0);
}

TEST(welchs_test_takes_each_sides_own_spread)
{
    /* With all the noise on one side of three runs, there are two degrees of freedom. */
    double p = difference_p_value(runs_of(9, 10, 0), runs_of(3, 12, sqrt(3)));
    CU_ASSERT_DOUBLE_EQUAL(p, 2 * student_tail(2, 2), 1e-12);
    p = difference_p_value(runs_of(4, 10, 2), runs_of(1, 15, 0));
    CU_ASSERT_DOUBLE_EQUAL(p, 2 * student_tail(5 / sqrt(5), 3), 1e-12);
    CU_ASSERT(isnan(difference_p_value(runs_of(1, 10, 0), runs_of(1, 15, 0))));
}

TEST(a_rule_fails_only_past_its_tolerance_and_its_noise)
{
    static const struct {
        enum relation relation;
        double scale, mean, deviation;
        enum decision decision;
    } cases[] = {
        {AT_MOST, 1.05, 110, 1, DECISION_BROKEN},     {AT_MOST, 1.05, 104, 0.1, DECISION_HOLDS},
        {AT_MOST, 1.05, 110, 20, DECISION_TOO_NOISY}, {AT_MOST, 1.05, 100, 20, DECISION_TOO_NOISY},
        {AT_MOST, 1.05, 50, 20, DECISION_HOLDS},      {AT_MOST, 1.05, 105, 0, DECISION_HOLDS},
        {BELOW, 1.05, 105, 0, DECISION_BROKEN},       {AT_LEAST, 0.95, 90, 1, DECISION_BROKEN},
        {AT_LEAST, 0.95, 110, 1, DECISION_HOLDS},     {AT_MOST, 1, 100.2, 1, DECISION_HOLDS},
        {AT_MOST, 1, 103, 1, DECISION_BROKEN},        {AT_MOST, 1, 100, 20, DECISION_TOO_NOISY},
        {AT_MOST, 0.9, 95, 1, DECISION_BROKEN},       {AT_MOST, 0.9, 90.2, 1, DECISION_TOO_NOISY},
        {AT_MOST, 0.9, 88, 1, DECISION_HOLDS},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct test_result trial = test_against_baseline(
            cases[i].relation, (struct limit){.scale = cases[i].scale},
            runs_of(5, 100, cases[i].deviation), runs_of(5, cases[i].mean, cases[i].deviation));
        CU_ASSERT_EQUAL(trial.decision, cases[i].decision);
    }
}

TEST(five_runs_with_3_percent_noise_meet_the_targets)
{
    /* Any answer but a pass stops a build, so each counts as a false alarm. */
    CU_ASSERT(simulate_gates((struct scenario){5, 0.03, 0}, GATES).of[DECISION_HOLDS] >= 99);
    CU_ASSERT(simulate_gates((struct scenario){5, 0.03, 0.10}, GATES).of[DECISION_BROKEN] >= 95);
}

TEST(the_runs_advised_are_enough)
{
    struct test_result trial = test_against_baseline(AT_MOST, (struct limit){.scale = 1.05},
                                                     runs_of(5, 100, 10), runs_of(5, 100, 10));
    CU_ASSERT_EQUAL(trial.runs_needed, 44);
    struct scenario scenario = {trial.runs_needed, 0.10, 0};
    CU_ASSERT(simulate_gates(scenario, GATES / 10).of[DECISION_HOLDS] >= 98);
    scenario.true_change = 0.10;
    CU_ASSERT(simulate_gates(scenario, GATES / 10).of[DECISION_BROKEN] >= 95);
}
