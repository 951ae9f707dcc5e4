/* Looks for steps in made-up series with normal noise, by the code that diff uses. */
#pragma once

#include "gate/steps.h"
#include "gate_simulation.h"

struct history {
    size_t runs, repeats;
    double noise, drift; /* of each repeat, and of each run's repeats together */
    double step;         /* all three are shares of the mean */
    size_t from, to;     /* the runs that it holds for, counted from 1; 0 with no step */
};

/* Percentages of the series simulated. */
struct step_rates {
    double hits;         /* each true step is marked at its very run */
    double false_alarms; /* some other run is marked */
};

static inline struct step_rates simulate_trends(struct history history, size_t trends)
{
    unsigned short seed[3] = {4, 5, 6};
    struct step_rates rates = {0};
    size_t true_steps = history.from ? 1U + (history.to < history.runs) : 0;
    for (size_t trend = 0; trend < trends; trend++) {
        struct moments figures[TREND_RUNS_MAX];
        for (size_t run = 1; run <= history.runs; run++) {
            double level = run >= history.from && run <= history.to ? 1 + history.step : 1;
            level = simulate_runs((struct scenario){1, history.drift, 0}, level, seed).mean;
            figures[run - 1] =
                simulate_runs((struct scenario){history.repeats, history.noise, 0}, level, seed);
        }
        struct level_step steps[STEPS_MAX];
        size_t found = steps_find(figures, history.runs, steps), right = 0;
        for (size_t i = 0; i < found; i++)
            right += steps[i].at + 1 == history.from || steps[i].at == history.to;
        rates.hits += right == true_steps ? 100 / (double)trends : 0;
        rates.false_alarms += found > right ? 100 / (double)trends : 0;
    }
    return rates;
}
