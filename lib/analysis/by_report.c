/* A row for each step from one report to the next. */
#include "analysis/grouper.h"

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

static bool send_waiting(struct grouper *grouper, int64_t ns, struct error *error)
{
    (void)ns;
    struct by_report *reports = self(grouper);
    program_run(evaluator_program(row_maker_evaluator(grouper->maker)), reports->waiting_count);
    for (size_t lane = 0; lane < reports->waiting_count; lane++) {
        reports->waiting[lane].values = row_maker_take_lane(grouper->maker, lane);
        if (!outlet_send(grouper->outlet, &reports->waiting[lane], error))
            return false;
    }
    reports->waiting_count = 0;
    return true;
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    struct by_report *reports = self(grouper);
    const struct outlet *outlet = grouper->outlet;
    program_load(evaluator_program(row_maker_evaluator(grouper->maker)), reports->waiting_count,
                 &interval->sums);
    struct row *row = &reports->waiting[reports->waiting_count++];
    row->table = grouper->table;
    row->start_ns = interval->start_ns - outlet->result.zero_ns;
    row->end_ns = interval->end_ns - outlet->result.zero_ns;
    row->measured_ns = row_maker_measured_ns(grouper->maker, &interval->sums);
    row->samples = interval->samples;
    row->losses = reports->losses;
    row->keys.count = outlet->plan.has_contexts;
    if (row->keys.count)
        *row->keys.items = context_key(interval->context);
    reports->losses = (struct losses){0};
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
