#include "gpuprof/capture/measure.h"

#include "analysis/plan.h"
#include "analysis/spans/group.h"
#include "base/clock.h"
#include "gpuprof/capture/signals.h"
#include "rows/ranking.h"
#include "source/set_list.h"

struct tee {
    struct record_sink sink;
    struct recording_file *file; /* may be NULL */
    struct record_sink *analysis;
};

static bool write_both(struct record_sink *sink, const void *bytes, size_t size,
                       struct error *error)
{
    struct tee *tee = CONTAINER_OF(sink, struct tee, sink);
    return (!tee->file || tee->file->sink.write(&tee->file->sink, bytes, size, error)) &&
           tee->analysis->write(tee->analysis, bytes, size, error);
}

static bool check_sort_metric(const struct measurement *measurement, struct row_maker *rows,
                              struct error *error)
{
    const struct source_options *sources = &measurement->capture->sources;
    const struct tracing_options *tracing = &sources->tracing;
    bool is_by_span = grouping_is_by_span(measurement->analysis.by);
    /* Counters that spans carry are known only once the spans have come. */
    if (!measurement->sort_metric ||
        (sources->takes_one_set && set_list_may_be_several(sources->definitions.set)) ||
        (is_by_span && (tracing_has(tracing, "cpu") || tracing_needs(tracing).holds_counters)))
        return true;
    return (!is_by_span || span_columns_add(rows, NULL, error)) &&
           ranking_check_metric(row_maker_all(rows), measurement->sort_metric, error);
}

/* Before the command starts, so that a mistake costs no run. */
static bool check_plan(const struct measurement *measurement, const struct recording_header *header,
                       struct sink_wants wants, struct error *error)
{
    struct plan plan = {0};
    bool suits = plan_make(&plan, header, &measurement->analysis, wants, true, error) &&
                 check_sort_metric(measurement, plan.rows, error);
    plan_free(&plan);
    return suits;
}

/* Of several GPUs, those that it does not suit are left out. */
static bool check_plans(struct measurement *measurement, const struct capture *capture,
                        struct sink_wants wants, struct error *error)
{
    struct measurement lenient = *measurement;
    size_t count = capture_gpu_count(capture);
    lenient.analysis.metrics.is_lenient |= count > 1;
    measurement->set_count = capture_set_count(capture);
    bool suits = capture_header(capture)->may_gain_gpus;
    for (size_t gpu = count; !suits && gpu-- > 0;)
        suits = check_plan(&lenient, capture_header_of(capture, gpu), wants, error);
    return suits;
}

static bool run_into(struct measurement *measurement, struct capture *capture, struct tee *tee,
                     struct error *error)
{
    if (tee->file && !recording_file_begin(tee->file, error))
        return false;
    measurement->starting_ns = clock_now_ns();
    if (!capture_start(capture, error))
        return false;
    measurement->started_ns = clock_now_ns();
    struct capture_loop loop = {capture, .sink = &tee->sink};
    bool ran = loop_run(&loop, error);
    measurement->outcome = loop.outcome;
    measurement->ended_ns = clock_now_ns();
    return ran && (!tee->file || recording_file_finish(tee->file, error));
}

bool measure(struct measurement *measurement, struct row_sink *rows, struct error *error)
{
    struct analysis *analysis = analysis_new(&measurement->analysis, rows, error);
    if (!analysis)
        return false;
    struct tee tee = {
        .sink = {write_both}, .file = measurement->save, .analysis = analysis_sink(analysis)};
    struct capture *capture = signals_catch(error)
                                  ? capture_open(measurement->capture, measurement->command, error)
                                  : NULL;
    bool measured = capture && check_plans(measurement, capture, rows->wants, error) &&
                    run_into(measurement, capture, &tee, error);
    if (capture)
        warnings_add_all(&measurement->warnings, capture_warnings(capture));
    /* When the GPU is lost, what came before is whole, and is shown before the error. */
    bool has_ended = capture && capture_ended(capture);
    capture_close(capture);
    struct error ignored;
    if (has_ended && !analysis_finish(analysis, measured ? error : &ignored))
        measured = false;
    warnings_add_all(&measurement->warnings, analysis_warnings(analysis));
    analysis_free(analysis);
    return measured;
}
