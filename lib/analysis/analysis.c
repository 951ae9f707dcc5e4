/* Gives the passes the bytes of a recording, as often as their plans call for. */
#include "analysis/analysis.h"

#include <unistd.h>

#include "analysis/fleet.h"
#include "recording/spool.h"

struct analysis {
    struct record_sink sink;
    struct roll roll;
    ARRAY(uint8_t) first_bytes; /* until the roll has the first header */
    struct fleet fleet;         /* opened once the roll is settled */
    struct pass *reader;        /* of a later read; NULL for the whole fleet */

    uint64_t size; /* of the first read, to which the others keep: the file may grow */
    uint64_t left; /* of that, in the read in hand */
    int fd;
    off_t start; /* below 0 if it cannot seek: the spool then holds a copy, if one may be needed */
    struct spool spool;
    struct progress *progress;
    struct warnings warnings;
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

static bool take_bytes(struct analysis *analysis, const void *bytes, size_t size,
                       struct error *error)
{
    bool has_passes = analysis->fleet.members.count;
    return fleet_feed(&analysis->fleet, bytes, size, error) &&
           (analysis->start >= 0 || (has_passes && !fleet_may_read_again(&analysis->fleet)) ||
            spool_add(&analysis->spool, bytes, size, error));
}

static bool open_fleet(struct analysis *analysis, struct error *error)
{
    return fleet_open(&analysis->fleet, &analysis->roll, analysis->start >= 0, error);
}

static bool release_first_bytes(struct analysis *analysis, struct error *error)
{
    bool taken = !analysis->first_bytes.count || take_bytes(analysis, analysis->first_bytes.items,
                                                            analysis->first_bytes.count, error);
    array_free(&analysis->first_bytes);
    return taken;
}

/* Where GPUs may be added to the end, this whole read only calls the roll. */
static bool read_first(struct record_sink *sink, const void *bytes, size_t size,
                       struct error *error)
{
    struct analysis *analysis = CONTAINER_OF(sink, struct analysis, sink);
    struct roll *roll = &analysis->roll;
    analysis->size += size;
    roll_feed(roll, bytes, size);
    if (!roll->is_settled && !roll->may_gain_gpus)
        return array_extend(&analysis->first_bytes, bytes, size) || fail_no_memory(error);
    return (roll->may_gain_gpus || analysis->fleet.members.count || open_fleet(analysis, error)) &&
           release_first_bytes(analysis, error) && take_bytes(analysis, bytes, size, error);
}

static bool read_again(struct record_sink *sink, const void *bytes, size_t size,
                       struct error *error)
{
    struct analysis *analysis = CONTAINER_OF(sink, struct analysis, sink);
    size = MIN(size, analysis->left);
    analysis->left -= size;
    if (!analysis->reader)
        return fleet_feed(&analysis->fleet, bytes, size, error);
    struct record_sink *decoder = pass_sink(analysis->reader);
    return !size || decoder->write(decoder, bytes, size, error);
}

struct analysis *analysis_new(const struct analysis_options *options, struct row_sink *rows,
                              struct error *error)
{
    if (!check_options(options, error))
        return NULL;
    struct analysis *analysis = malloc(sizeof *analysis);
    if (analysis)
        *analysis = (struct analysis){{read_first}, .fleet = {*options, .rows = rows}, .start = -1};
    else
        (void)fail_no_memory(error);
    return analysis;
}

struct record_sink *analysis_sink(struct analysis *analysis)
{
    return &analysis->sink;
}

static bool repeat_read(struct analysis *analysis, struct pass *reader, struct error *error)
{
    int fd = analysis->start < 0 ? spool_rewind(&analysis->spool, error) : analysis->fd;
    if (fd < 0)
        return false;
    if (analysis->start >= 0 && lseek(fd, analysis->start, SEEK_SET) < 0)
        return fail_input(error, "cannot read it again: %m");
    analysis->sink.write = read_again;
    analysis->reader = reader;
    analysis->left = analysis->size;
    return input_pour(fd, &analysis->sink, analysis->progress, error) &&
           (!analysis->left || fail_input(error, "it changed while it was being read; try again"));
}

static bool finish_pass(struct analysis *analysis, struct pass *pass, struct error *error)
{
    bool finished = pass_finish(pass, error);
    while (finished && pass_may_read_again(pass))
        finished = repeat_read(analysis, pass, error) && pass_finish(pass, error);
    return finished;
}

bool analysis_finish(struct analysis *analysis, struct error *error)
{
    struct fleet *fleet = &analysis->fleet;
    bool finished = fleet->members.count ||
                    (open_fleet(analysis, error) &&
                     (analysis->roll.may_gain_gpus ? repeat_read(analysis, NULL, error)
                                                   : release_first_bytes(analysis, error)));
    finished = finished && fleet_settle(fleet, error);
    ARRAY_FOREACH (member, &fleet->members)
        finished = finished && (member->failure.kind || finish_pass(analysis, member->pass, error));
    return finished;
}

bool analysis_read(struct analysis *analysis, int fd, struct progress *progress,
                   struct error *error)
{
    analysis->fd = fd;
    analysis->start = lseek(fd, 0, SEEK_CUR);
    analysis->progress = progress;
    return input_pour(fd, &analysis->sink, progress, error) && analysis_finish(analysis, error);
}

const struct result *analysis_result(const struct analysis *analysis)
{
    return fleet_first_result(&analysis->fleet);
}

const struct warnings *analysis_warnings(struct analysis *analysis)
{
    analysis->warnings.count = 0;
    fleet_gather_warnings(&analysis->fleet, &analysis->warnings);
    return &analysis->warnings;
}

void analysis_free(struct analysis *analysis)
{
    if (!analysis)
        return;
    spool_free(&analysis->spool);
    fleet_free(&analysis->fleet);
    array_free(&analysis->first_bytes);
    roll_free(&analysis->roll);
    free(analysis);
}
