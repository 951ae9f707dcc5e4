/* Runs the pass that makes rows, after a survey of the recording where the options call for one. */
#include "analysis/analysis.h"

#include <unistd.h>

#include "analysis/pass.h"
#include "analysis/survey.h"
#include "recording/spool.h"
#include "rows/relay.h"

struct analysis {
    struct pass pass;
    struct survey survey;
    /* Holds what cannot be read twice, until its end lets the survey start. */
    struct record_sink spool_sink;
    struct spool spool;
    struct row_relay relay;
};

struct analysis *analysis_new(const struct analysis_options *options, struct row_sink *rows,
                              struct error *error)
{
    if (options->to_ns && options->to_ns <= options->from_ns) {
        error_set(error, ERROR_INPUT, "--to must be later than --from");
        return NULL;
    }
    if (options->interval_ns && options->by != BY_TOTAL && options->by != BY_CONTEXT) {
        error_set(error, ERROR_INPUT, "-i does not go with --by %s; leave one out",
                  grouping_names[options->by]);
        return NULL;
    }
    if (span_split_is_any(options->decode.split) && options->by != BY_REGION) {
        error_set(error, ERROR_INPUT,
                  "--per-core and --per-thread divide regions, so they do not go with --by %s",
                  grouping_names[options->by]);
        return NULL;
    }
    struct analysis *analysis = calloc(1, sizeof *analysis);
    if (analysis)
        pass_init(&analysis->pass, options, &analysis->survey.spans, rows);
    else
        (void)fail_no_memory(error);
    return analysis;
}

static bool spool(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    return spool_add(&CONTAINER_OF(sink, struct analysis, spool_sink)->spool, bytes, size, error);
}

struct record_sink *analysis_sink(struct analysis *analysis)
{
    analysis->spool_sink.write = spool;
    return survey_is_needed(&analysis->pass.options) ? &analysis->spool_sink
                                                     : &analysis->pass.decoder.sink;
}

static bool read_twice(struct analysis *analysis, int fd, off_t start, struct progress *progress,
                       struct error *error)
{
    struct pass *pass = &analysis->pass;
    if (!survey_read(&analysis->survey, &pass->options, fd, progress, error))
        return false;
    survey_apply(&analysis->survey, &pass->options);
    /* The pass will then only gather warnings and fail, so no slice may begin the output. */
    static struct row_sink nowhere;
    if (!survey_promises_rows(&analysis->survey, &pass->options))
        pass->outlet.sink = &nowhere;
    if (lseek(fd, start, SEEK_SET) < 0)
        return fail_input(error, "cannot read it again: %m");
    return input_pour(fd, &pass->decoder.sink, progress, error) && pass_finish(pass, error);
}

bool analysis_finish(struct analysis *analysis, struct error *error)
{
    if (!analysis->spool.file)
        return pass_finish(&analysis->pass, error);
    int fd = spool_rewind(&analysis->spool, error);
    return fd >= 0 && read_twice(analysis, fd, 0, NULL, error);
}

bool analysis_read(struct analysis *analysis, int fd, struct progress *progress,
                   struct error *error)
{
    off_t start = lseek(fd, 0, SEEK_CUR);
    struct row_sink **rows = &analysis->pass.outlet.sink;
    /* Only a row for each report is worth a thread, and only from a file, where none is awaited. */
    if (start >= 0 && analysis->pass.options.by == BY_REPORT && !(*rows)->slice && !(*rows)->span)
        *rows = row_relay_sink(&analysis->relay, *rows);
    if (start >= 0 && survey_is_needed(&analysis->pass.options))
        return read_twice(analysis, fd, start, progress, error);
    return input_pour(fd, analysis_sink(analysis), progress, error) &&
           analysis_finish(analysis, error);
}

const struct result *analysis_result(const struct analysis *analysis)
{
    return &analysis->pass.outlet.result;
}

void analysis_free(struct analysis *analysis)
{
    if (!analysis)
        return;
    spool_free(&analysis->spool);
    row_relay_free(&analysis->relay);
    pass_free(&analysis->pass);
    span_survey_free(&analysis->survey.spans);
    free(analysis);
}
