#include "analysis/spans/span_grouper.h"

#include "analysis/advice.h"
#include "rows/gpu_work.h"

static struct span_grouper *self(const struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct span_grouper, grouper);
}

static const struct span_survey *survey_of(const struct span_grouper *spans)
{
    return &spans->grouper.outlet->survey;
}

/* A region on the host has the counters of what it launched, if its process's launches are known.
 */
static bool goes_by_launches(const struct span_grouper *spans, const struct stretch *stretch)
{
    const struct surveyed_thread *thread = &survey_of(spans)->thread_facts.items[stretch->thread];
    return stretch->kind == SPAN_REGION && spans->launched && !thread->identity.queue &&
           spans->owners.has_launches[thread->process];
}

static double others_ns(const struct span_grouper *spans, const struct stretch *stretch)
{
    return spans->set_count && !stretch->is_elsewhere
               ? work_curve_ns(&survey_of(spans)->bystanders,
                               stretch_within(stretch, spans->rows.range))
               : 0;
}

static bool claim(struct span_grouper *spans, const struct stretch *stretch, uint32_t row,
                  bool is_by_name)
{
    if (spans->launched) {
        struct launched_work *work = &spans->launched[row];
        struct range time = stretch_within(stretch, spans->rows.range);
        work->counted_ns += MAX(time.to_ns - MAX(time.from_ns, work->until_ns), 0);
        work->until_ns = MAX(work->until_ns, time.to_ns);
    }
    for (size_t set = 0; set < spans->set_count; set++)
        if (!shares_claim(spans->shares[set], stretch, spans->rows.range, row, is_by_name))
            return false;
    return true;
}

static bool give_to_owner(struct span_grouper *spans, const struct stretch *work,
                          const struct stretch *region)
{
    const struct stretch_rows *rows = &spans->rows;
    uint32_t row = stretch_row(rows, region);
    /* A region that calls itself gets it once. */
    if (!stretch_rows_have(rows, region) || spans->launched[row].last_work == work->place + 1)
        return true;
    struct launched_work *launched = &spans->launched[row];
    launched->last_work = work->place + 1;
    launched->kernels += work->kind == SPAN_KERNEL;
    launched->kernel_ns += work->kind == SPAN_KERNEL ? stretch_ns_within(work, rows->range) : 0;
    if (!goes_by_launches(spans, region) || !stretch_is_work(work))
        return true;
    launched->others_ns += others_ns(spans, work);
    return claim(spans, work, row, false);
}

static bool give_to_owners(struct span_grouper *spans, const struct stretch *work)
{
    const struct owners *owners = &spans->owners;
    for (uint32_t i = long_at(&owners->first, work->place), owner;
         (owner = long_at(&owners->regions, i)); i++) {
        struct stretch region = long_at(spans->rows.stretches, owner - 1);
        if (!give_to_owner(spans, work, &region))
            return false;
    }
    return true;
}

static bool claim_all(struct span_grouper *spans)
{
    const struct stretch_rows *rows = &spans->rows;
    bool is_by_name = !rows->are_single && !spans->grouper.outlet->plan.divides_by_size;
    if (!spans->set_count && !spans->launched)
        return true;
    LONG_FOREACH (stretch, rows->stretches) {
        if (stretch_rows_have(rows, stretch) && !goes_by_launches(spans, stretch) &&
            !claim(spans, stretch, stretch_row(rows, stretch), is_by_name))
            return false;
        if (spans->launched && stretch_meets(stretch, rows->range) &&
            !give_to_owners(spans, stretch))
            return false;
    }
    for (size_t set = 0; set < spans->set_count; set++)
        if (!shares_start(spans->shares[set]))
            return false;
    return true;
}

static bool find_launched(struct span_grouper *spans)
{
    const struct span_survey *survey = survey_of(spans);
    if (!(spans->rows.kinds >> SPAN_REGION & 1) || !survey->sums.of[SPAN_REGION][MEASURE_COUNT])
        return true;
    return owners_find(&spans->owners, survey) &&
           (!survey->knows_launches ||
            (spans->launched = calloc(spans->row_count + 1, sizeof *spans->launched)));
}

bool span_grouper_start(struct grouper *grouper, struct error *error)
{
    struct span_grouper *spans = self(grouper);
    const struct grouping_facts *grouping = &groupings[grouper->table->by];
    struct stretch_rows *rows = &spans->rows;
    *rows = (struct stretch_rows){&grouper->outlet->survey.stretches, grouping->span_kinds,
                                  outlet_range(grouper->outlet), grouping->is_single};
    for (enum span_kind kind = 0; kind < SPAN_KIND_COUNT; kind++)
        if (rows->kinds >> kind & 1)
            spans->row_count =
                MAX(spans->row_count, rows->are_single ? rows->stretches->count
                                                       : survey_of(spans)->group_limits[kind]);
    bool started =
        overlap_measure(rows, spans->row_count, &spans->activities) && find_launched(spans);
    spans->set_count =
        *grouper->outlet->learners ? blend_set_count(row_maker_blend(grouper->maker)) : 0;
    for (size_t set = 0; started && set < spans->set_count; set++)
        started = (spans->shares[set] =
                       shares_new(learner_model(grouper->outlet->learners[set]), spans->row_count));
    return (started && claim_all(spans)) || fail_no_memory(error);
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
    activities_free(&self(grouper)->activities);
    free(self(grouper)->launched);
    owners_free(&self(grouper)->owners);
}

double span_grouper_others_ns(const struct span_grouper *spans, const struct stretch *stretch)
{
    return goes_by_launches(spans, stretch) ? 0 : others_ns(spans, stretch);
}

int64_t span_grouper_end_ns(const struct span_grouper *spans, const struct stretch *stretch)
{
    int64_t end_ns = stretch_within(stretch, spans->rows.range).to_ns;
    return spans->launched
               ? MAX(end_ns, spans->launched[stretch_row(&spans->rows, stretch)].until_ns)
               : end_ns;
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
        group->sampled_ns = group->counted_ns;
    sums.whole_ns = spans->set_count > 1 ? group->sampled_ns : 0;
    return sums;
}

bool span_grouper_fill(struct span_grouper *spans, struct span_group *group, uint32_t number,
                       struct row *row, struct error *error)
{
    const struct outlet *outlet = spans->grouper.outlet;
    struct gift gift;
    struct value values[SPAN_VALUES_MAX];
    group->activity = *activity_of(&spans->activities, number);
    group->launched =
        spans->launched && group->kind == SPAN_REGION ? &spans->launched[number] : NULL;
    group->counted_ns = group->launched ? group->launched->counted_ns : group->activity.active_ns;
    group->others_ns += group->launched ? group->launched->others_ns : 0;
    /* Where others worked throughout, the result says so once for all its rows. */
    if (!spans->rows.are_single && usage_of_others(&outlet->usage.summary) >= MATERIAL_PERCENT)
        group->others_ns = 0;
    struct row_sums sums = {hand_over(spans, group, number, &gift), .spans = values};
    unsigned int flags =
        span_columns_fill(spans->grouper.maker, group, outlet->survey.counters.count, values);
    if (!row_maker_fill(spans->grouper.maker, &sums, row, error))
        return false;
    row->keys = group->keys;
    row->parent = group->parent;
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

struct keys span_keys(const struct span_survey *survey, span_name name, enum span_kind kind)
{
    static const char *const kinds[SPAN_KIND_COUNT] = {[SPAN_CALL] = "call",
                                                       [SPAN_KERNEL] = "kernel",
                                                       [SPAN_TRANSFER] = "copy",
                                                       [SPAN_REGION] = "region",
                                                       [SPAN_SUBMISSION] = "submission"};
    return (struct keys){
        {{"name", .text = span_reader_text(survey->reader, name)}, {"kind", .text = kinds[kind]}},
        2};
}
