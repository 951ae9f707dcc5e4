/* A row for each step from one report to the next. */
#include "analysis/grouper.h"
#include "base/clock.h"

struct by_report {
    struct grouper grouper;
    struct losses losses;              /* since the last row; they go with the next */
    struct row waiting[PROGRAM_LANES]; /* for their values, which are evaluated together */
    size_t waiting_count;
};

static struct by_report *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_report, grouper);
}

static int64_t join_nothing(const struct grouper *grouper, int64_t ns)
{
    (void)grouper;
    return ns;
}

static struct program *program_of(const struct grouper *grouper)
{
    return evaluator_program(blend_evaluator(row_maker_blend(grouper->maker), 0));
}

static bool send_waiting(struct grouper *grouper, int64_t ns, struct error *error)
{
    (void)ns;
    struct by_report *reports = self(grouper);
    program_run(program_of(grouper), reports->waiting_count);
    for (size_t lane = 0; lane < reports->waiting_count; lane++) {
        reports->waiting[lane].values = row_maker_take_lane(grouper->maker, lane);
        if (!outlet_send(grouper->outlet, &reports->waiting[lane], error))
            return false;
    }
    reports->waiting_count = 0;
    return true;
}

static void label(struct by_report *reports, const struct interval *interval, struct row *row)
{
    const struct outlet *outlet = reports->grouper.outlet;
    row->table = reports->grouper.table;
    row->start_ns = interval->start_ns - outlet->result.zero_ns;
    row->end_ns = interval->end_ns - outlet->result.zero_ns;
    row->measured_ns = (int64_t)scale_u64(interval->sums.slots[SLOT_TIME], NS_PER_S,
                                          outlet->result.gpu.report_clock_hz);
    row->samples = interval->samples;
    row->losses = reports->losses;
    row->keys.count = outlet->plan.has_contexts;
    if (row->keys.count)
        *row->keys.items = context_key(interval->context);
    reports->losses = (struct losses){0};
}

/* Of several sets, a row has the metrics of the one on duty. */
static bool send_alone(struct grouper *grouper, const struct interval *interval,
                       struct error *error)
{
    struct tally tallies[STREAMS_MAX] = {0};
    struct row row;
    tallies[interval->stream] =
        (struct tally){.samples = interval->samples, .sums = interval->sums};
    if (!row_maker_fill(grouper->maker, &(struct row_sums){.counters.tallies = tallies}, &row,
                        error))
        return false;
    label(self(grouper), interval, &row);
    return outlet_send(grouper->outlet, &row, error);
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    struct by_report *reports = self(grouper);
    if (grouper->outlet->plan.tally_count > 1)
        return send_alone(grouper, interval, error);
    program_load(program_of(grouper), reports->waiting_count, &interval->sums);
    struct row *row = &reports->waiting[reports->waiting_count++];
    label(reports, interval, row);
    return reports->waiting_count < PROGRAM_LANES || send_waiting(grouper, row->end_ns, error);
}

static bool take_loss(struct grouper *grouper, int64_t ns, struct losses losses,
                      struct error *error)
{
    (void)ns, (void)error;
    losses_add(&self(grouper)->losses, losses);
    return true;
}

const struct grouper_kind by_report = {sizeof(struct by_report), .join_until = join_nothing,
                                       .interval = take_interval, .loss = take_loss,
                                       .finish = send_waiting};
