#include "gpuprof/capture/series.h"

#include <inttypes.h>

#include "analysis/repeats.h"

typedef ARRAY(struct run) run_list;

bool series_was_cut(const struct series *series)
{
    const struct measurement *measurement = &series->measurement;
    /* For one run with no command, a signal is a proper end. */
    return measurement->outcome.status != 0 ||
           (measurement->outcome.interrupted && (measurement->command[0] || series->repeats));
}

static bool measure_with_input(struct series *series, struct row_sink *rows, struct error *error)
{
    if (!same_input_begin(&series->input, error))
        return false;
    bool measured = measure(&series->measurement, rows, error);
    return same_input_end(&series->input, error) && measured;
}

static bool measure_run(struct series *series, uint64_t number, struct row_sink *rows,
                        struct error *error)
{
    return saved_runs_next(&series->saved, number, &series->measurement.save, error) &&
           measure_with_input(series, rows, error);
}

/* Captured like the others, so that they warm what the tracers and the counters need as well. */
static bool warm_up(struct series *series, struct error *error)
{
    struct measurement *measurement = &series->measurement;
    struct row_sink nowhere = {0};
    for (uint64_t number = 1; number <= series->warmups; number++) {
        measurement->analysis.may_have_no_rows = true;
        if (!measure_with_input(series, &nowhere, error))
            return false;
        measurement->analysis.may_have_no_rows = false;
        measurement->warnings = (struct warnings){0};
        if (measurement->outcome.status || measurement->outcome.interrupted)
            return fail_measure(error, "warm-up run %" PRIu64 " %s, so nothing was measured",
                                number,
                                measurement->outcome.interrupted ? "was interrupted" : "failed");
    }
    return true;
}

/* A run that failed or was interrupted is no fair sample: it counts only if there is no other. */
static bool measure_runs(struct series *series, run_list *runs, struct error *error)
{
    bool has_rows = false;
    for (size_t number = 1; number <= series->repeats; number++) {
        /* A run may have no region at all. If none has, the last one says what is wrong. */
        series->measurement.analysis.may_have_no_rows = has_rows || number < series->repeats;
        struct run *run = array_append(runs);
        if (!run)
            return fail_no_memory(error);
        if (!measure_run(series, number, run_sink(run), error))
            return false;
        has_rows |= run->rows.count > 0;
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
    bool runs_again = series->measurement.command[0] && (series->warmups || series->repeats > 1);
    bool measured = (!runs_again || same_input_open(&series->input, error)) &&
                    warm_up(series, error) &&
                    (series->repeats ? measure_repeatedly(series, rows, error)
                                     : measure_run(series, 1, rows, error));
    same_input_close(&series->input);
    if (!series->repeats)
        recording_file_note_outcome(&series->saved.first, !measured || series_was_cut(series));
    return measured;
}
