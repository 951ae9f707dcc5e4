/* Gives a pass the bytes of a recording: as often as its plan calls for. */
#include "analysis/analysis.h"

#include <unistd.h>

#include "analysis/pass.h"
#include "recording/spool.h"
#include "rows/relay.h"

struct analysis {
    struct record_sink sink;
    struct pass *pass;
    uint64_t size; /* of the first read, to which the others keep: the file may grow */
    uint64_t left; /* of that, in the read in hand */
    bool can_seek; /* else the spool holds a copy, if there may be a second read */
    struct spool spool;
    struct row_relay relay;
};

static bool check_options(const struct analysis_options *options, struct error *error)
{
    const struct grouping_facts *grouping = &groupings[options->by];
    if (options->to_ns && options->to_ns <= options->from_ns)
        return fail_input(error, "--to must be later than --from");
    if (options->interval_ns && !grouping->takes_windows)
        return fail_input(error, "-i does not go with --by %s; leave one out", grouping->name);
    if (options->split.by_size && !grouping->takes_sizes)
        return fail_input(error, "--per-size divides kernels, so it does not go with --by %s",
                          grouping->name);
    return !span_split_divides_regions(options->split) || options->by == BY_REGION ||
           fail_input(error,
                      "--per-core and --per-thread divide regions, so they do not go with --by %s",
                      grouping->name);
}

static bool read_first(struct record_sink *sink, const void *bytes, size_t size,
                       struct error *error)
{
    struct analysis *analysis = CONTAINER_OF(sink, struct analysis, sink);
    struct record_sink *decoder = pass_sink(analysis->pass);
    analysis->size += size;
    return decoder->write(decoder, bytes, size, error) &&
           (analysis->can_seek || !pass_may_read_again(analysis->pass) ||
            spool_add(&analysis->spool, bytes, size, error));
}

static bool read_again(struct record_sink *sink, const void *bytes, size_t size,
                       struct error *error)
{
    struct analysis *analysis = CONTAINER_OF(sink, struct analysis, sink);
    struct record_sink *decoder = pass_sink(analysis->pass);
    size = MIN(size, analysis->left);
    analysis->left -= size;
    return !size || decoder->write(decoder, bytes, size, error);
}

struct analysis *analysis_new(const struct analysis_options *options, struct row_sink *rows,
                              struct error *error)
{
    if (!check_options(options, error))
        return NULL;
    struct analysis *analysis = calloc(1, sizeof *analysis);
    if (analysis && (analysis->pass = pass_new(options, rows))) {
        analysis->sink.write = read_first;
        return analysis;
    }
    free(analysis);
    (void)fail_no_memory(error);
    return NULL;
}

struct record_sink *analysis_sink(struct analysis *analysis)
{
    return &analysis->sink;
}

static bool repeat_read(struct analysis *analysis, int fd, off_t start, struct progress *progress,
                        struct error *error)
{
    if (!analysis->can_seek && (fd = spool_rewind(&analysis->spool, error)) < 0)
        return false;
    if (analysis->can_seek && lseek(fd, start, SEEK_SET) < 0)
        return fail_input(error, "cannot read it again: %m");
    analysis->sink.write = read_again;
    analysis->left = analysis->size;
    return input_pour(fd, &analysis->sink, progress, error) &&
           (!analysis->left || fail_input(error, "it changed while it was being read; try again"));
}

static bool finish(struct analysis *analysis, int fd, off_t start, struct progress *progress,
                   struct error *error)
{
    bool finished = pass_finish(analysis->pass, error);
    while (finished && pass_may_read_again(analysis->pass))
        finished =
            repeat_read(analysis, fd, start, progress, error) && pass_finish(analysis->pass, error);
    return finished;
}

bool analysis_finish(struct analysis *analysis, struct error *error)
{
    return finish(analysis, -1, 0, NULL, error);
}

bool analysis_read(struct analysis *analysis, int fd, struct progress *progress,
                   struct error *error)
{
    off_t start = lseek(fd, 0, SEEK_CUR);
    analysis->can_seek = start >= 0;
    if (analysis->can_seek)
        pass_expect_file(analysis->pass, &analysis->relay);
    return input_pour(fd, &analysis->sink, progress, error) &&
           finish(analysis, fd, start, progress, error);
}

const struct result *analysis_result(const struct analysis *analysis)
{
    return pass_result(analysis->pass);
}

void analysis_free(struct analysis *analysis)
{
    if (!analysis)
        return;
    spool_free(&analysis->spool);
    row_relay_free(&analysis->relay);
    pass_free(analysis->pass);
    free(analysis);
}
