/* The total of all that was selected, which every result has, and the verdict on it. */
#include "analysis/advice.h"
#include "analysis/caveats.h"
#include "analysis/grouper.h"
#include "rows/gpu_work.h"

struct by_total {
    struct grouper grouper;
    struct tally tally;
    struct row row;
};

static struct by_total *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_total, grouper);
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    (void)error;
    tally_add(&self(grouper)->tally, interval, grouper->outlet->result.zero_ns);
    return true;
}

static bool take_loss(struct grouper *grouper, int64_t ns, struct losses losses,
                      struct error *error)
{
    (void)ns, (void)error;
    losses_add(&self(grouper)->tally.losses, losses);
    return true;
}

static bool finish(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    struct by_total *total = self(grouper);
    struct outlet *outlet = grouper->outlet;
    struct row *row = &total->row;
    struct value program[PROGRAM_METRIC_COUNT];
    struct span_sums spans = span_survey_sum(&outlet->survey, outlet_range(outlet));
    span_survey_measure(&outlet->survey, &spans, program);
    struct row_sums sums = {&total->tally, &outlet->usage, .program = program};
    if (!row_maker_fill(grouper->maker, &sums, row, error))
        return false;
    row->start_ns = outlet->from_ns;
    row->end_ns = MAX(end_ns, row->start_ns);
    if (!outlet->plan.has_counters && !outlet->usage.readings)
        row->measured_ns = row->end_ns - row->start_ns;
    outlet->result.total = row;
    struct row whole = row_maker_unselected(grouper->maker, row);
    if (row_maker_evaluator(grouper->maker) || row_maker_has(grouper->maker, BLOCK_USAGE))
        advice_judge(&outlet->result, &whole);
    caveats_add(&outlet->result, &whole);
    double work_ns = row_gpu_work(&outlet->result, &whole);
    outlet->result.gpu_work_ns =
        isnan(work_ns) ? program[PROGRAM_KERNEL_TIME] : value_rounded(work_ns);
    return !table_is_total(outlet->result.table) || outlet_send(outlet, row, error);
}

const struct grouper_kind by_total = {sizeof(struct by_total), .interval = take_interval,
                                      .loss = take_loss, .finish = finish};
