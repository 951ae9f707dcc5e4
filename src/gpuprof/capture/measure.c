#include "gpuprof/capture/measure.h"

#include "analysis/plan.h"
#include "base/clock.h"
#include "gpuprof/capture/signals.h"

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

/* Before the command starts, so that a mistake costs no run. */
static bool check_plan(const struct analysis_options *options,
                       const struct recording_header *header, struct sink_wants wants,
                       struct error *error)
{
    struct plan plan = {0};
    bool suits = plan_make(&plan, header, options, wants, true, error);
    plan_free(&plan);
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
    bool measured =
        capture &&
        check_plan(&measurement->analysis, capture_header(capture), rows->wants, error) &&
        run_into(measurement, capture, &tee, error);
    if (capture)
        warnings_add_all(&measurement->warnings, capture_warnings(capture));
    /* When the GPU is lost, what came before is whole, and is shown before the error. */
    bool has_ended = capture && capture_ended(capture);
    capture_close(capture);
    struct error ignored;
    if (has_ended && !analysis_finish(analysis, measured ? error : &ignored))
        measured = false;
    warnings_add_all(&measurement->warnings, &analysis_result(analysis)->warnings);
    analysis_free(analysis);
    return measured;
}
