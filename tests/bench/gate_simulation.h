/* Judges "<= baseline + 5%" on made-up runs with normal noise, by the code that check uses. */
#pragma once

#include "gate/statistics.h"

struct scenario {
    size_t runs;               /* on each side */
    double noise, true_change; /* shares of the mean */
};

/* Percentages of the gates simulated, by enum decision. */
struct shares {
    double of[DECISION_TOO_NOISY + 1];
};

static inline struct moments simulate_runs(struct scenario scenario, double mean,
                                           unsigned short seed[3])
{
    struct moments moments = {0};
    for (size_t run = 0; run < scenario.runs; run++) {
        /* Box and Muller's transform. POSIX fixes the sequence of erand48. */
        double radius = sqrt(-2 * log(1 - erand48(seed)));
        moments_add(&moments, mean * (1 + scenario.noise * radius * cos(2 * M_PI * erand48(seed))));
    }
    return moments;
}

static inline struct shares simulate_gates(struct scenario scenario, size_t gates)
{
    unsigned short seed[3] = {1, 2, 3};
    struct shares shares = {0};
    for (size_t i = 0; i < gates; i++) {
        struct moments baseline = simulate_runs(scenario, 1, seed);
        struct moments current = simulate_runs(scenario, 1 + scenario.true_change, seed);
        struct test_result test =
            test_against_baseline(AT_MOST, (struct limit){.scale = 1.05}, baseline, current);
        shares.of[test.decision] += 100 / (double)gates;
    }
    return shares;
}
