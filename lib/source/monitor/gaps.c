#include "source/monitor/gaps.h"

#include "base/clock.h"

/* In less time, a GPU that is awake cannot be told from one that sleeps. */
#define SHORTEST_STEP_NS (10 * NS_PER_MS)

/* Of a step. A GPU stays awake for a while after its work, so less than this proves nothing. */
enum { UNEXPLAINED_JOB_PERCENT = 50, NEVER_ASLEEP_PERCENT = 90 };

/*
 * The use from which the clients that we see are taken to be why the GPU is awake. Few processes of
 * other users draw, but a container hides the whole machine.
 */
enum { EXPLAINS_AMONG_USERS = 5, EXPLAINS_IN_CONTAINER = 25, EXPLAINS_TO_WITNESS = 50 };

/* A client that was credited late gets this many times the job's length for its next. */
enum { PATIENCE_IN_JOBS = 2 };

/* A client's departure may be seen a step before the kernel tells of the closing. */
static bool has_unseen_closings(struct gaps *gaps, size_t departures)
{
    size_t expected = gaps->expected_closings + departures, closings = gaps->closings;
    gaps->closings = 0;
    gaps->expected_closings = MIN(expected - MIN(closings, expected), departures);
    return closings > expected;
}

static bool seems_to_work(const struct client *client, struct witness witness, double seen_percent,
                          int64_t now_ns)
{
    bool works_for_nobody =
        seen_percent == 0 && (witness.is_load || (!witness.may_be_held_awake &&
                                                  witness.percent >= NEVER_ASLEEP_PERCENT));
    return works_for_nobody || client->info.has_active_memory || now_ns < client->late_until_ns;
}

static bool mark_overdue(struct client_table *clients, struct witness witness,
                         double unexplained_percent, struct reading *reading)
{
    int64_t span_ns = reading->end_ns - reading->start_ns;
    double seen_percent = reading_busiest(reading);
    bool any = false;
    ARRAY_FOREACH (client, &clients->clients) {
        if (client->busiest_percent > PLAUSIBLE_PERCENT)
            client->late_until_ns =
                reading->end_ns +
                (int64_t)(PATIENCE_IN_JOBS * client->busiest_percent / 100 * (double)span_ns);
        /* The sliver that ends a capture is too short to clear a suspicion. */
        bool is_suspected = (span_ns <= SHORTEST_STEP_NS && client->overdue_ns) ||
                            (unexplained_percent > UNEXPLAINED_JOB_PERCENT &&
                             seems_to_work(client, witness, seen_percent, reading->end_ns));
        bool is_overdue = client->busiest_percent == 0 && client->info.engine_count && is_suspected;
        client->overdue_ns = is_overdue ? client->overdue_ns + span_ns : 0;
        ARRAY_FOREACH (process, &reading->processes)
            process->is_overdue |= is_overdue && process->pid == client->pid;
        any |= is_overdue;
    }
    return any;
}

static bool may_hide_work(const struct process_table *processes, struct witness witness,
                          double seen_percent)
{
    if (processes->is_in_container)
        return seen_percent <
               (isnan(witness.percent) ? EXPLAINS_IN_CONTAINER : EXPLAINS_TO_WITNESS);
    return processes->some_are_hidden && seen_percent < EXPLAINS_AMONG_USERS;
}

void gaps_assess(struct gaps *gaps, struct client_table *clients,
                 const struct process_table *processes, struct witness witness,
                 struct reading *reading)
{
    const struct client_losses *losses = &clients->losses;
    double seen = reading_busiest(reading);
    double unexplained = fmax(fmin(witness.percent, 100) - seen, 0);
    double missed = has_unseen_closings(gaps, losses->departures) ? 100 : losses->last_percent;
    double owed = 100 * (double)losses->overdue_ns / (double)(reading->end_ns - reading->start_ns);
    gaps->has_slept |= reading->end_ns - reading->start_ns > SHORTEST_STEP_NS &&
                       witness.percent < NEVER_ASLEEP_PERCENT;
    witness.may_be_held_awake &= !gaps->has_slept;
    bool is_overdue = mark_overdue(clients, witness, unexplained, reading);
    reading->gauges[GAUGE_MISSED] = value_rounded(fmin(missed, unexplained) + owed);
    reading->gauges[GAUGE_HIDDEN] =
        value_rounded(may_hide_work(processes, witness, seen) ? unexplained : 0);
    reading->gauges[GAUGE_OVERDUE] =
        value_rounded(is_overdue ? fmax(unexplained, UNEXPLAINED_JOB_PERCENT) : 0);
}
