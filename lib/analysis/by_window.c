/*
 * A row for each window of -i. Counters and readings reach us at different delays, so a window
 * waits until both have passed its end.
 */
#include "analysis/grouper.h"
#include "analysis/usage/credits.h"

/* Readings later than this many of their periods are not waited for. */
enum { READING_PATIENCE = 4 };
/* A hole of more windows than this becomes one row, or a damaged clock could ask for billions. */
enum { EMPTY_WINDOWS_MAX = 100000 };

struct by_window {
    struct grouper grouper;
    bool has_sent, is_finishing;
    int64_t next_ns;                  /* the start of the first window that has not been sent */
    int64_t counters_ns, readings_ns; /* how far each has come */
    ARRAY(int64_t) windows;           /* the starts of those with counters or losses */
    tally_list tallies;               /* a group for each */
    size_t sent;                      /* of them */
    ARRAY(struct reading) readings;   /* that reach past `next_ns` */
    struct credit_book credits;
    struct stretch_cursor spans;
};

static struct by_window *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_window, grouper);
}

static void drop_readings_until(struct by_window *groups, int64_t cpu_ns)
{
    size_t kept = 0;
    ARRAY_FOREACH (reading, &groups->readings) {
        if (reading->end_ns > cpu_ns)
            groups->readings.items[kept++] = *reading;
        else
            array_free(&reading->processes);
    }
    groups->readings.count = kept;
}

/* The first and the last window take the spans outside the samples, so that windows add up. */
static struct range range_of_spans(const struct by_window *groups, int64_t end_ns, bool is_last)
{
    const struct outlet *outlet = groups->grouper.outlet;
    struct range range = outlet_range(outlet);
    if (groups->has_sent)
        range.from_ns = outlet->result.zero_ns + groups->next_ns;
    if (!is_last)
        range.to_ns = outlet->result.zero_ns + end_ns;
    return range;
}

static bool count_spans(struct by_window *groups, int64_t end_ns, struct range range,
                        struct value *program)
{
    const struct outlet *outlet = groups->grouper.outlet;
    struct span_sums sums = {0};
    if (end_ns > groups->next_ns || !groups->has_sent) {
        if (!stretch_cursor_move(&groups->spans, &outlet->survey.stretches, range))
            return false;
        ARRAY_FOREACH (stretch, &groups->spans.met)
            span_sums_add(&sums, stretch, range, outlet_range(outlet));
    }
    span_survey_measure(&outlet->survey, &sums, program);
    return true;
}

static bool send_row(struct by_window *groups, const struct tally *tallies, int64_t end_ns,
                     struct error *error)
{
    struct outlet *outlet = groups->grouper.outlet;
    int64_t zero_ns = outlet->result.zero_ns;
    struct usage usage = {0};
    struct value program[PROGRAM_METRIC_COUNT] = {0}, frames[FRAME_METRIC_COUNT];
    bool is_last = (groups->is_finishing || outlet->plan.reads_again) &&
                   end_ns >= MIN(outlet->result.capture.duration_ns, outlet->to_ns);
    struct range range = range_of_spans(groups, end_ns, is_last);
    frame_log_take(&outlet->frame_log, (struct range){outlet_range(outlet).from_ns, range.to_ns},
                   frames);
    struct row row;
    bool sent = true;
    ARRAY_FOREACH (reading, &groups->readings)
        sent =
            sent && usage_add(&usage, reading, zero_ns + groups->next_ns, zero_ns + end_ns, error);
    credit_book_add_window(&groups->credits, &usage);
    if (row_maker_has(groups->grouper.maker, BLOCK_PROGRAM))
        sent = sent && (count_spans(groups, end_ns, range, program) || fail_no_memory(error));
    struct row_sums sums = {.counters.tallies = tallies,
                            .usage = &usage,
                            .frames = outlet_frame_values(outlet, frames),
                            .program = program};
    sent = sent && row_maker_fill(groups->grouper.maker, &sums, &row, error);
    row.start_ns = groups->next_ns;
    row.end_ns = groups->next_ns = end_ns;
    if (!outlet->plan.has_counters && !outlet->plan.reading_period_ns)
        row.measured_ns = row.end_ns - row.start_ns;
    sent = sent && outlet_send(outlet, &row, error);
    groups->has_sent = true;
    usage_free(&usage);
    drop_readings_until(groups, zero_ns + end_ns);
    return sent;
}

/* Sends the next window, cut short at `limit_ns` if it reaches that far. */
static bool send_next(struct by_window *groups, int64_t limit_ns, struct error *error)
{
    const struct grouper *grouper = &groups->grouper;
    const int64_t *waiting =
        groups->sent < groups->windows.count ? &groups->windows.items[groups->sent] : NULL;
    int64_t end_ns = MIN(window_end(grouper, groups->next_ns), MAX(limit_ns, groups->next_ns));
    if (waiting && *waiting <= groups->next_ns)
        return send_row(groups,
                        &groups->tallies.items[groups->sent++ * grouper->outlet->plan.tally_count],
                        end_ns, error);
    int64_t empty_until_ns = window_start(grouper, waiting ? MIN(*waiting, limit_ns) : limit_ns);
    if ((empty_until_ns - groups->next_ns) / grouper->table->interval_ns > EMPTY_WINDOWS_MAX)
        end_ns = empty_until_ns;
    return send_row(groups, NULL, end_ns, error);
}

static bool send_finished(struct by_window *groups, struct error *error)
{
    const struct outlet *outlet = groups->grouper.outlet;
    int64_t reached_ns = outlet->plan.has_counters ? groups->counters_ns : groups->readings_ns;
    if (outlet->plan.reading_period_ns)
        reached_ns =
            MIN(reached_ns, MAX(groups->readings_ns,
                                reached_ns - READING_PATIENCE * outlet->plan.reading_period_ns));
    while (window_end(&groups->grouper, groups->next_ns) <= MIN(reached_ns, outlet->to_ns))
        if (!send_next(groups, MIN(reached_ns, outlet->to_ns), error))
            return false;
    if (groups->sent > groups->windows.count / 2) {
        array_drop_first(&groups->windows, groups->sent);
        array_drop_first(&groups->tallies, groups->sent * outlet->plan.tally_count);
        groups->sent = 0;
    }
    return true;
}

/* The first of the window's group. NULL when memory runs out. */
static struct tally *tally_at(struct by_window *groups, int64_t ns)
{
    int64_t start_ns = window_start(&groups->grouper, ns);
    size_t count = groups->windows.count;
    bool is_open = count > groups->sent && groups->windows.items[count - 1] >= start_ns;
    if (!is_open && !array_extend(&groups->windows, &start_ns, 1))
        return NULL;
    return tally_list_group(&groups->tallies, groups->windows.count - 1,
                            groups->grouper.outlet->plan.tally_count);
}

/*
 * A switch of sets may be longer than a window. Those at its ends are scaled to their own part of
 * it, and those between have nothing to scale. False when memory runs out.
 */
static bool divide_switch(struct by_window *groups, struct interval *after)
{
    int64_t end_ns = after->start_ns - groups->grouper.outlet->result.zero_ns;
    int64_t start_ns = MAX(end_ns - after->switch_ns, groups->next_ns);
    after->switch_ns = MAX(end_ns - MAX(start_ns, window_start(&groups->grouper, end_ns)), 0);
    if (start_ns >= end_ns - after->switch_ns)
        return true;
    struct tally *first = tally_at(groups, start_ns);
    if (first)
        first->switch_ns += window_end(&groups->grouper, start_ns) - start_ns;
    return first != NULL;
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    int64_t zero_ns = grouper->outlet->result.zero_ns;
    struct interval after_switch;
    if (interval->switch_ns) {
        after_switch = *interval;
        interval = &after_switch;
        if (!divide_switch(self(grouper), &after_switch))
            return fail_no_memory(error);
    }
    struct tally *tally = tally_at(self(grouper), interval->start_ns - zero_ns);
    if (!tally)
        return fail_no_memory(error);
    tally_add(&tally[interval->stream], interval, zero_ns);
    self(grouper)->counters_ns = interval->end_ns - zero_ns;
    return send_finished(self(grouper), error);
}

/* In a hole, nothing else tells a live caller that rows are due. */
static bool skip_to(struct grouper *grouper, int64_t ns, struct error *error)
{
    self(grouper)->counters_ns = ns;
    return send_finished(self(grouper), error);
}

static bool take_loss(struct grouper *grouper, int64_t ns, struct losses losses,
                      struct error *error)
{
    struct tally *tally = tally_at(self(grouper), ns);
    if (!tally)
        return fail_no_memory(error);
    losses_add(&tally->losses, losses);
    return true;
}

static bool take_reading(struct grouper *grouper, const struct reading *reading,
                         struct error *error)
{
    struct by_window *groups = self(grouper);
    struct reading *copy = array_append(&groups->readings);
    if (!copy)
        return fail_no_memory(error);
    *copy = *reading;
    memset(&copy->processes, 0, sizeof copy->processes);
    if (reading->processes.count &&
        !array_extend(&copy->processes, reading->processes.items, reading->processes.count))
        return fail_no_memory(error);
    groups->readings_ns = reading->end_ns - grouper->outlet->result.zero_ns;
    return send_finished(groups, error);
}

static bool finish(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    struct by_window *groups = self(grouper);
    groups->is_finishing = true;
    while (groups->next_ns < end_ns || groups->sent < groups->windows.count || !groups->has_sent) {
        /* A loss right at the end lies in a window of no length, which is sent to tell of it. */
        if (groups->next_ns >= end_ns && groups->sent < groups->windows.count)
            groups->windows.items[groups->sent] = groups->next_ns;
        if (!send_next(groups, end_ns, error))
            return false;
    }
    return true;
}

static void release(struct grouper *grouper)
{
    struct by_window *groups = self(grouper);
    drop_readings_until(groups, INT64_MAX);
    array_free(&groups->readings);
    array_free(&groups->windows);
    array_free(&groups->tallies);
    stretch_cursor_free(&groups->spans);
}

static bool start(struct grouper *grouper, struct error *error)
{
    (void)error;
    self(grouper)->next_ns = grouper->outlet->from_ns;
    return true;
}

const struct grouper_kind by_window = {
    sizeof(struct by_window),  .start = start,    .join_until = window_end,
    .interval = take_interval, .loss = take_loss, .reading = take_reading,
    .skip_to = skip_to,        .finish = finish,  .free = release};
