#include "gpuprof/capture/series.h"

#include <inttypes.h>

#include "analysis/repeats.h"
#include "analysis/set_runs.h"
#include "source/set_list.h"

/* The runs of each GPU, in order of its first one. */
typedef ARRAY(run_list) runs_by_gpu;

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

/* Takes the run over, even if it fails. */
static bool file_run(runs_by_gpu *gpus, struct run *run, struct error *error)
{
    run_list *own = NULL;
    ARRAY_FOREACH (runs, gpus)
        own = runs->count && strcmp(runs->items->result.gpu.address, run->result.gpu.address) == 0
                  ? runs
                  : own;
    bool filed = (own || (own = array_append(gpus))) && array_extend(own, run, 1);
    if (!filed)
        run_free(run);
    *run = (struct run){0};
    return filed || fail_no_memory(error);
}

static void runs_by_gpu_free(runs_by_gpu *gpus)
{
    ARRAY_FOREACH (runs, gpus)
        run_list_free(runs);
    array_free(gpus);
}

/* The runs so far. */
struct tour {
    uint64_t runs;
    bool has_rows;
    runs_by_gpu rounds;
};

/* One run for each set, unless one of them is cut. */
static bool measure_round(struct series *series, struct tour *tour, bool is_last,
                          runs_by_gpu *round, struct error *error)
{
    struct measurement *measurement = &series->measurement;
    bool measured = true;
    size_t set = 0;
    do {
        struct gpu_runs made = {0};
        series->sources->set_number = set;
        /* A run may have no region at all. If none has, the last one says what is wrong. */
        measurement->analysis.may_have_no_rows = tour->has_rows || !is_last;
        measured = measure_run(series, ++tour->runs, gpu_runs_sink(&made), error);
        series->saved.repeats = series->repeats * measurement->set_count;
        bool is_fair = !series_was_cut(series) || tour->runs == 1;
        ARRAY_FOREACH (run, &made.runs) {
            tour->has_rows |= run->rows.count > 0;
            measured = measured && (!is_fair || file_run(round, run, error));
        }
        run_list_free(&made.runs);
    } while (measured && !series_was_cut(series) && ++set < measurement->set_count);
    return measured;
}

static bool keep_round(struct tour *tour, runs_by_gpu *round, const struct metric_choice *of_sets,
                       struct error *error)
{
    bool kept = true;
    ARRAY_FOREACH (runs, round) {
        struct run merged = {0};
        kept = kept &&
               (!of_sets || set_runs_merge(&merged, runs->items, runs->count, *of_sets, error)) &&
               file_run(&tour->rounds, of_sets ? &merged : runs->items, error);
        run_free(&merged);
    }
    return kept;
}

/* A run that failed or was interrupted is no fair sample: it counts only if there is no other. */
static bool measure_rounds(struct series *series, struct tour *tour, struct error *error)
{
    struct metric_choice *shown = &series->measurement.analysis.metrics, asked = *shown;
    bool has_sets = set_list_may_be_several(series->sources->definitions.set), measured = true;
    series->sources->takes_one_set = true;
    *shown = has_sets ? (struct metric_choice){0} : asked;
    for (uint64_t number = 1; measured && number <= series->repeats; number++) {
        runs_by_gpu round = {0};
        measured = measure_round(series, tour, number == series->repeats, &round, error);
        bool was_cut = series_was_cut(series);
        asked.is_lenient = round.count > 1 || was_cut;
        measured = measured && ((was_cut && number > 1) ||
                                keep_round(tour, &round, has_sets ? &asked : NULL, error));
        runs_by_gpu_free(&round);
        if (!measured || !was_cut)
            continue;
        ARRAY_FOREACH (runs, &tour->rounds)
            warnings_add(&runs->items->result.warnings, WARN_RUNS_CUT_SHORT,
                         "run %" PRIu64 " %s, so no more were made%s", tour->runs,
                         series->measurement.outcome.interrupted ? "was interrupted" : "failed",
                         tour->runs > 1 ? " and it is left out" : "");
        break;
    }
    return measured;
}

static bool average(struct series *series, const runs_by_gpu *gpus, run_list *means,
                    struct error *error)
{
    struct warning_source sources[GPUS_MAX];
    size_t count = MIN(gpus->count, GPUS_MAX), most = 0;
    if (!array_reserve(means, count))
        return fail_no_memory(error);
    for (size_t i = 0; i < count; i++)
        most = MAX(most, gpus->items[i].count);
    for (size_t i = 0; i < count; i++) {
        struct run *mean = array_append(means);
        if (!mean)
            return fail_no_memory(error);
        if (!repeats_average(mean, gpus->items[i].items, gpus->items[i].count, error))
            return false;
        struct result *result = &mean->result;
        if (gpus->items[i].count < most)
            warnings_add(&result->warnings, WARN_UNEVEN_RUNS, "only %zu of %zu runs used this GPU",
                         gpus->items[i].count, most);
        result->gpu_number = i;
        result->gpu_count = count > 1 || result->gpu_count ? count : 0;
        sources[i] = (struct warning_source){result->gpu.address, &result->warnings};
    }
    series->measurement.warnings.count = 0;
    warnings_gather(&series->measurement.warnings, sources, count);
    return true;
}

static bool measure_repeatedly(struct series *series, struct row_sink *rows, struct error *error)
{
    struct tour tour = {0};
    run_list means = {0};
    bool measured = measure_rounds(series, &tour, error) &&
                    average(series, &tour.rounds, &means, error) &&
                    run_replay(means.items, means.count, rows, error);
    run_list_free(&means);
    runs_by_gpu_free(&tour.rounds);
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
