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
    struct row_maker *maker = &grouper->outlet->maker;
    struct program *program = evaluator_program(maker->evaluator);
    program_run(program, reports->waiting_count);
    for (size_t lane = 0; lane < reports->waiting_count; lane++) {
        program_results(program, lane, maker->values);
        reports->waiting[lane].values = row_maker_shown(maker);
        if (!row_outlet_send(grouper->outlet, &reports->waiting[lane], error))
            return false;
    }
    reports->waiting_count = 0;
    return true;
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    struct by_report *reports = self(grouper);
    struct row_outlet *outlet = grouper->outlet;
    program_load(evaluator_program(outlet->maker.evaluator), reports->waiting_count,
                 &interval->sums);
    struct row *row = &reports->waiting[reports->waiting_count++];
    row->start_ns = interval->start_ns - outlet->result.zero_ns;
    row->end_ns = interval->end_ns - outlet->result.zero_ns;
    row->measured_ns = row_maker_measured_ns(&outlet->maker, &interval->sums);
    row->samples = interval->samples;
    row->losses = reports->losses;
    row->has_context = outlet->has_contexts;
    row->context = interval->context;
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

static void release(struct grouper *grouper)
{
    free(self(grouper));
}

static const struct grouper_ops ops = {.join_until = join_nothing,
                                       .interval = take_interval,
                                       .loss = take_loss,
                                       .finish = send_waiting,
                                       .free = release};

struct grouper *by_report_new(struct row_outlet *outlet)
{
    struct by_report *reports = calloc(1, sizeof *reports);
    if (!reports)
        return NULL;
    reports->grouper = (struct grouper){&ops, outlet};
    return &reports->grouper;
}
