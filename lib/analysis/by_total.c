/* The total of all that was selected, which every result has, and the verdict on it. */
#include "analysis/advice.h"
#include "analysis/caveats.h"
#include "analysis/frames/verdict.h"
#include "analysis/grouper.h"
#include "analysis/working_stretch.h"
#include "rows/gpu_work.h"

struct by_total {
    struct grouper grouper;
    struct tally tallies[STREAMS_MAX];
    struct stretch_finder finder;
    struct row row, *judged;
};

static struct by_total *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_total, grouper);
}

static int64_t join_until(const struct grouper *grouper, int64_t ns)
{
    const struct by_total *total = CONTAINER_OF(grouper, const struct by_total, grouper);
    return stretch_finder_join_until(&total->finder, grouper->outlet, ns);
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    tally_add(&self(grouper)->tallies[interval->stream], interval, grouper->outlet->result.zero_ns);
    return stretch_finder_add_interval(&self(grouper)->finder, grouper->outlet, interval) ||
           fail_no_memory(error);
}

static bool take_reading(struct grouper *grouper, const struct reading *reading,
                         struct error *error)
{
    return stretch_finder_add_reading(&self(grouper)->finder, grouper->outlet, reading) ||
           fail_no_memory(error);
}

static bool take_loss(struct grouper *grouper, int64_t ns, struct losses losses,
                      struct error *error)
{
    (void)ns, (void)error;
    losses_add(&self(grouper)->tallies->losses, losses);
    return true;
}

static bool judge_frames(struct outlet *outlet)
{
    struct timed_sum busiest = usage_lacks_work(&outlet->usage)
                                   ? (struct timed_sum){0}
                                   : usage_busiest_engine(&outlet->usage);
    return frames_judge(&outlet->result.verdict, &outlet->presenters, outlet_range(outlet),
                        value_as_real(timed_mean(busiest)));
}

static bool judge(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    struct outlet *outlet = grouper->outlet;
    struct working_stretch stretch;
    struct row row;
    if (!judge_frames(outlet))
        return fail_no_memory(error);
    if (!row_maker_blend(grouper->maker) && !row_maker_has(grouper->maker, BLOCK_USAGE))
        return true;
    if (!stretch_finder_find(&self(grouper)->finder, grouper, &stretch, error))
        return false;
    bool is_found = stretch.range.from_ns < MIN(stretch.range.to_ns, end_ns);
    struct row_sums sums = {.counters.tallies = is_found ? stretch.tallies : self(grouper)->tallies,
                            .usage = is_found ? &stretch.usage : &outlet->usage};
    if (!row_maker_fill(grouper->maker, &sums, &row, error))
        return false;
    row = row_maker_unselected(grouper->maker, &row);
    outlet->result.verdict.has_kernels = outlet->survey.sums.of[SPAN_KERNEL][MEASURE_COUNT] > 0;
    row.start_ns = is_found ? stretch.range.from_ns : outlet->from_ns;
    row.end_ns = is_found ? stretch.range.to_ns : MAX(end_ns, row.start_ns);
    if (!(outlet->result.judged = self(grouper)->judged = row_copy(&row)))
        return fail_no_memory(error);
    advice_judge(&outlet->result, &row);
    if (is_found)
        advice_add_start_up(&outlet->result, stretch.range,
                            (struct range){outlet->from_ns, end_ns});
    return true;
}

static bool finish(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    struct by_total *total = self(grouper);
    struct outlet *outlet = grouper->outlet;
    struct row *row = &total->row;
    struct value program[PROGRAM_METRIC_COUNT], frames[FRAME_METRIC_COUNT];
    frame_log_measure(&outlet->frame_log, outlet_range(outlet), frames);
    struct span_sums spans = span_survey_sum(&outlet->survey, outlet_range(outlet));
    span_survey_measure(&outlet->survey, &spans, program);
    struct row_sums sums = {.counters.tallies = total->tallies,
                            .usage = &outlet->usage,
                            .frames = outlet_frame_values(outlet, frames),
                            .program = program};
    /* The total is filled last, since its values must outlast this. */
    if (!judge(grouper, end_ns, error) || !row_maker_fill(grouper->maker, &sums, row, error))
        return false;
    row->start_ns = outlet->from_ns;
    row->end_ns = MAX(end_ns, row->start_ns);
    if (!outlet->plan.has_counters && !outlet->usage.readings)
        row->measured_ns = row->end_ns - row->start_ns;
    outlet->result.total = row;
    struct row whole = row_maker_unselected(grouper->maker, row);
    caveats_add(&outlet->result, &whole);
    double work_ns = row_gpu_work(&outlet->result, &whole);
    outlet->result.gpu_work_ns =
        isnan(work_ns) ? program[PROGRAM_KERNEL_TIME] : value_rounded(work_ns);
    return !table_is_total(outlet->result.table) || outlet_send(outlet, row, error);
}

static void release(struct grouper *grouper)
{
    array_free(&self(grouper)->finder.slices);
    array_free(&self(grouper)->finder.tallies);
    free(self(grouper)->judged);
}

const struct grouper_kind by_total = {
    sizeof(struct by_total), .join_until = join_until, .interval = take_interval,
    .loss = take_loss,       .reading = take_reading,  .finish = finish,
    .free = release};
