/* A row for each step from one report to the next. */
#include "analysis/grouper.h"

struct by_report {
    struct grouper grouper;
    struct losses losses; /* since the last row; they go with the next */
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

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    struct row_outlet *outlet = grouper->outlet;
    int64_t zero_ns = outlet->result.zero_ns;
    struct tally tally = {interval->start_ns - zero_ns, interval->end_ns - zero_ns,
                          interval->samples, self(grouper)->losses, interval->sums};
    self(grouper)->losses = (struct losses){0};
    struct row row;
    if (!row_maker_fill(&outlet->maker, &tally, NULL, &row, error))
        return false;
    row.has_context = outlet->has_contexts;
    row.context = interval->context;
    return row_outlet_send(outlet, &row, error);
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

static const struct grouper_ops ops = {
    .join_until = join_nothing, .interval = take_interval, .loss = take_loss, .free = release};

struct grouper *by_report_new(struct row_outlet *outlet)
{
    struct by_report *reports = calloc(1, sizeof *reports);
    if (!reports)
        return NULL;
    reports->grouper = (struct grouper){&ops, outlet};
    return &reports->grouper;
}
