/* Prints how often a gate passes, fails or cannot tell, for a range of true changes and noise. */
#include <stdio.h>

#include "gate_simulation.h"

enum { GATES = 200000 };

static const struct scenario scenarios[] = {
    {5, 0.03, 0},    {5, 0.03, 0.10}, {5, 0.03, 0.05},  {1, 0.03, 0},
    {1, 0.03, 0.10}, {3, 0.03, 0},    {3, 0.03, 0.10},  {5, 0.10, 0},
    {5, 0.10, 0.10}, {44, 0.10, 0},   {44, 0.10, 0.10},
};

int main(void)
{
    puts("| Runs a side | Noise | True change | Pass | Fail | Too noisy "
         "|\n|--:|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < LENGTH(scenarios); i++) {
        struct shares shares = simulate_gates(scenarios[i], GATES);
        printf("| %zu | %.0f%% | %+.0f%% | %.2f%% | %.2f%% | %.2f%% |\n", scenarios[i].runs,
               100 * scenarios[i].noise, 100 * scenarios[i].true_change, shares.of[DECISION_HOLDS],
               shares.of[DECISION_BROKEN], shares.of[DECISION_TOO_NOISY]);
    }
    return 0;
}
