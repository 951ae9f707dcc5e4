#include "gpuprof/capture/series.h"

#include "analysis/repeats.h"

typedef ARRAY(struct run) run_list;

bool series_was_cut(const struct series *series)
{
    const struct measurement *measurement = &series->measurement;
    /* For one run with no command, a signal is a proper end. */
    return measurement->outcome.status != 0 ||
           (measurement->outcome.interrupted && (measurement->command[0] || series->repeats));
}

static bool measure_run(struct series *series, uint64_t number, struct row_sink *rows,
                        struct error *error)
{
    return saved_runs_next(&series->saved, number, &series->measurement.save, error) &&
           measure(&series->measurement, rows, error);
}

/* A run that failed or was interrupted is no fair sample: it counts only if there is no other. */
static bool measure_runs(struct series *series, run_list *runs, struct error *error)
{
    for (size_t number = 1; number <= series->repeats; number++) {
        struct run *run = array_append(runs);
        if (!run)
            return fail_no_memory(error);
        if (!measure_run(series, number, run_sink(run), error))
            return false;
        if (!series_was_cut(series))
            continue;
        if (number > 1)
            run_free(&runs->items[--runs->count]);
        warnings_add(&runs->items[0].result.warnings, WARN_RUNS_CUT_SHORT,
                     "run %zu %s, so no more were made%s", number,
                     series->measurement.outcome.interrupted ? "was interrupted" : "failed",
                     number > 1 ? " and it is left out" : "");
        break;
    }
    return true;
}

static bool measure_repeatedly(struct series *series, struct row_sink *rows, struct error *error)
{
    run_list runs = {0};
    struct run mean = {0};
    bool measured = measure_runs(series, &runs, error) &&
                    repeats_average(&mean, runs.items, runs.count, error) &&
                    run_replay(&mean, rows, error);
    if (measured)
        series->measurement.warnings = mean.result.warnings;
    run_free(&mean);
    ARRAY_FOREACH (run, &runs)
        run_free(run);
    array_free(&runs);
    return measured;
}

bool series_measure(struct series *series, struct row_sink *rows, struct error *error)
{
    return series->repeats ? measure_repeatedly(series, rows, error)
                           : measure_run(series, 1, rows, error);
}
