#include "analysis/spans/span_grouper.h"

#include "analysis/advice.h"

static struct span_grouper *self(const struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct span_grouper, grouper);
}

static bool claim_counters(struct span_grouper *spans, size_t set)
{
    const struct outlet *outlet = spans->grouper.outlet;
    const struct stretch_rows *rows = &spans->rows;
    bool is_by_name = !rows->are_single && !outlet->plan.divides_by_size;
    struct shares *shares = spans->shares[set] =
        shares_new(learner_model(outlet->learners[set]), spans->row_count);
    if (!shares)
        return false;
    ARRAY_FOREACH (stretch, rows->stretches)
        if (stretch_rows_have(rows, stretch) &&
            !shares_claim(shares, stretch, rows->range, stretch_row(rows, stretch), is_by_name))
            return false;
    shares_start(shares);
    return true;
}

bool span_grouper_start(struct grouper *grouper, struct error *error)
{
    struct span_grouper *spans = self(grouper);
    const struct grouping_facts *grouping = &groupings[grouper->table->by];
    struct stretch_rows *rows = &spans->rows;
    *rows = (struct stretch_rows){&grouper->outlet->survey.stretches, grouping->span_kinds,
                                  outlet_range(grouper->outlet), grouping->is_single};
    ARRAY_FOREACH (stretch, rows->stretches)
        if (stretch_rows_have(rows, stretch))
            spans->row_count = MAX(spans->row_count, (size_t)stretch_row(rows, stretch) + 1);
    spans->activities = calloc(spans->row_count + 1, sizeof *spans->activities);
    bool started = spans->activities && overlap_measure(rows, spans->activities);
    spans->set_count =
        *grouper->outlet->learners ? blend_set_count(row_maker_blend(grouper->maker)) : 0;
    for (size_t set = 0; started && set < spans->set_count; set++)
        started = claim_counters(spans, set);
    return started || fail_no_memory(error);
}

int64_t span_grouper_join_until(const struct grouper *grouper, int64_t ns)
{
    const struct span_grouper *spans = self(grouper);
    int64_t zero_ns = grouper->outlet->result.zero_ns;
    if (spans->set_count != 1)
        return spans->set_count ? ns : INT64_MAX;
    return shares_join_until(*spans->shares, zero_ns + ns) - MAX(zero_ns, 0);
}

bool span_grouper_interval(struct grouper *grouper, const struct interval *interval,
                           struct error *error)
{
    struct shares *shares = self(grouper)->shares[interval->stream];
    return !shares || shares_take(shares, interval) || fail_no_memory(error);
}

bool span_grouper_loss(struct grouper *grouper, int64_t ns, struct losses losses,
                       struct error *error)
{
    (void)ns, (void)error;
    if (self(grouper)->set_count)
        shares_lose(*self(grouper)->shares, losses);
    return true;
}

void span_grouper_free(struct grouper *grouper)
{
    for (size_t set = 0; set < STREAMS_MAX; set++)
        shares_free(self(grouper)->shares[set]);
    free(self(grouper)->activities);
}

double span_grouper_others_ns(const struct span_grouper *spans, const struct stretch *stretch)
{
    struct range time = stretch_within(stretch, spans->rows.range);
    return spans->set_count && !stretch->is_elsewhere
               ? work_curve_ns(&spans->grouper.outlet->survey.bystanders, time)
               : 0;
}

/* What each set has given a row. */
struct gift {
    struct attributed of[STREAMS_MAX];
    struct tally tallies[STREAMS_MAX];
    const struct counter_doubt *doubts[STREAMS_MAX];
};

static struct blend_sums hand_over(const struct span_grouper *spans, struct span_group *group,
                                   uint32_t number, struct gift *gift)
{
    struct blend_sums sums = {.tallies = spans->set_count ? gift->tallies : NULL};
    group->sampled_ns = 0;
    for (size_t set = 0; set < spans->set_count; set++) {
        struct attributed *given = &gift->of[set];
        shares_hand_over(spans->shares[set], number, given);
        gift->tallies[set] = given->tally;
        gift->doubts[set] = given->is_estimate ? &given->doubt : NULL;
        sums.doubts = given->is_estimate ? gift->doubts : sums.doubts;
        group->sampled_ns += given->sampled_ns;
    }
    /* A switch of sets is no hole, and what ran in it is made up for by scaling. */
    if (spans->set_count > 1 && group->sampled_ns && !gift->tallies->losses.buffers &&
        !group->elsewhere_ns)
        group->sampled_ns = group->activity.active_ns;
    sums.whole_ns = spans->set_count > 1 ? group->sampled_ns : 0;
    return sums;
}

bool span_grouper_fill(struct span_grouper *spans, struct span_group *group, uint32_t number,
                       struct row *row, struct error *error)
{
    const struct outlet *outlet = spans->grouper.outlet;
    struct gift gift;
    struct value values[SPAN_VALUES_MAX];
    group->activity = spans->activities[number];
    struct row_sums sums = {hand_over(spans, group, number, &gift), .spans = values};
    unsigned int flags =
        span_columns_fill(spans->grouper.maker, group, outlet->survey.counters.count, values);
    if (!row_maker_fill(spans->grouper.maker, &sums, row, error))
        return false;
    row->keys = group->keys;
    row->count = group->durations.count;
    row->flags |= flags;
    row->start_ns = MAX(group->start_ns - outlet->result.zero_ns, 0);
    row->end_ns = MAX(group->end_ns - outlet->result.zero_ns, 0);
    /* Calls have no active time. */
    int64_t timed_ns =
        group->activity.active_ns ? group->activity.active_ns : (int64_t)group->total_ns;
    row->measured_ns = spans->set_count ? group->sampled_ns : timed_ns;
    struct row whole = row_maker_unselected(spans->grouper.maker, row);
    if (group->kind == SPAN_KERNEL && row->samples)
        row->limit = advice_limit(&outlet->result, &whole);
    if (spans->set_count && row->table == outlet->result.table)
        flag_notes_add(&spans->notes, row);
    return true;
}

void span_grouper_warn(struct span_grouper *spans)
{
    struct outlet *outlet = spans->grouper.outlet;
    flag_notes_warn(&spans->notes, &outlet->result.warnings);
    if (outlet->survey.has_more_counters)
        warnings_add(&outlet->result.warnings, WARN_MORE_COUNTERS,
                     "the spans carry more than %d counters; the rest are left out",
                     COUNTER_KINDS_MAX);
}

struct keys stretch_keys(const struct span_survey *survey, const struct stretch *stretch)
{
    static const char *const kinds[SPAN_KIND_COUNT] = {[SPAN_CALL] = "call",
                                                       [SPAN_KERNEL] = "kernel",
                                                       [SPAN_TRANSFER] = "copy",
                                                       [SPAN_REGION] = "region",
                                                       [SPAN_SUBMISSION] = "submission"};
    struct keys keys = {{{.name = "name"}, {.name = "kind"}}, 2};
    if (!stretch)
        return keys;
    keys.items[0].text = span_reader_text(survey->reader, stretch->name);
    keys.items[1].text = kinds[stretch->kind];
    return keys;
}
