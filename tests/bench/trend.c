/* Prints how often a trend marks a true step, and how often a run at which nothing happened. */
#include <stdio.h>

#include "trend_simulation.h"

enum { TRENDS = 20000 };

static const struct history histories[] = {
    {3, 1, 0.03, 0, 0, 0, 0},          {20, 1, 0.03, 0, 0, 0, 0},
    {200, 1, 0.03, 0, 0, 0, 0},        {3, 5, 0.03, 0, 0, 0, 0},
    {20, 5, 0.03, 0, 0, 0, 0},         {3, 5, 0.03, 0.03, 0, 0, 0},
    {20, 5, 0.03, 0.03, 0, 0, 0},      {3, 1, 0.03, 0, 0.10, 3, 3},
    {3, 5, 0.03, 0, 0.10, 3, 3},       {20, 1, 0.03, 0, 0.10, 11, 20},
    {20, 5, 0.03, 0, 0.10, 11, 20},    {20, 5, 0.03, 0, 0.05, 11, 20},
    {20, 5, 0.03, 0, 0.10, 20, 20},    {20, 5, 0.03, 0, 0.10, 9, 12},
    {20, 5, 0.03, 0.03, 0.10, 11, 20},
};

int main(void)
{
    puts("| Runs | Repeats | Drift | True step | Marked at its run | Another run marked "
         "|\n|--:|--:|--:|---|--:|--:|");
    for (const struct history *each = histories; each < histories + LENGTH(histories); each++) {
        struct step_rates rates = simulate_trends(*each, TRENDS);
        printf("| %zu | %zu | %.0f%% | ", each->runs, each->repeats, 100 * each->drift);
        if (each->from)
            printf("%+.0f%% in runs %zu to %zu | %.1f%%", 100 * each->step, each->from, each->to,
                   rates.hits);
        else
            fputs("none |", stdout);
        printf(" | %.1f%% |\n", rates.false_alarms);
    }
    return 0;
}
