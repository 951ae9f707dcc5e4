/* A row for each single run of a kernel, copy, call, region or frame, sent as soon as it is over.
 */
#include "analysis/spans/span_grouper.h"

struct launch {
    int64_t end_ns;
    uint32_t place;   /* of its stretch */
    uint32_t ordinal; /* among all of its name and kind, whatever the range; from 1 */
};

struct by_launch {
    struct span_grouper spans;
    LONG_LIST(struct launch) launches; /* in order of their ends */
    size_t sent;
    struct span_sums sums;
    struct span_group group; /* of each row in turn */
    struct counter_total counters[COUNTER_KINDS_MAX];
};

static struct by_launch *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_launch, spans.grouper);
}

static int by_end(const void *left, const void *right)
{
    const struct launch *one = left, *other = right;
    return one->end_ns != other->end_ns ? COMPARE(one->end_ns, other->end_ns)
                                        : COMPARE(other->place, one->place);
}

static bool list_launches(struct by_launch *singles)
{
    const struct stretch_rows *rows = &singles->spans.rows;
    uint32_t(*seen)[SPAN_KIND_COUNT] =
        calloc(singles->spans.grouper.outlet->survey.name_limit + 1, sizeof *seen);
    bool listed = seen != NULL;
    for (uint32_t place = 0; listed && place < singles->spans.row_count; place++) {
        struct stretch stretch = long_at(rows->stretches, place);
        uint32_t ordinal = ++seen[stretch.name][stretch.kind];
        if (stretch_rows_have(rows, &stretch))
            listed = long_append(
                &singles->launches,
                &(struct launch){span_grouper_end_ns(&singles->spans, &stretch), place, ordinal});
    }
    free(seen);
    return listed && long_sort(&singles->launches, by_end);
}

static bool start(struct grouper *grouper, struct error *error)
{
    self(grouper)->sums = span_survey_sum(&grouper->outlet->survey, outlet_range(grouper->outlet));
    return span_grouper_start(grouper, error) &&
           (list_launches(self(grouper)) || fail_no_memory(error));
}

static struct keys keys_of(const struct span_survey *survey, const struct stretch *stretch,
                           uint32_t ordinal)
{
    struct keys keys = {0};
    if (stretch->kind == SPAN_FRAME) {
        keys_add_number(&keys, "frame", stretch->number);
        keys.items[keys.count++] =
            (struct key){"swapchain", .text = span_reader_text(survey->reader, stretch->name)};
        return keys;
    }
    keys = span_keys(survey, stretch->name, stretch->kind);
    keys_add_number(&keys, "launch", ordinal);
    keys.items[keys.count++] = launch_size_key(survey->sizes, stretch->size);
    return keys;
}

static bool gather(struct by_launch *singles, const struct stretch *stretch, uint32_t ordinal)
{
    const struct outlet *outlet = singles->spans.grouper.outlet;
    const struct span_survey *survey = &outlet->survey;
    struct range range = singles->spans.rows.range;
    struct span_group *group = &singles->group;
    *group = (struct span_group){
        .keys = keys_of(survey, stretch, ordinal),
        .peers_ns = (double)singles->sums.of[stretch->kind][MEASURE_TIME],
        .others_ns = span_grouper_others_ns(&singles->spans, stretch),
        .counters =
            memset(singles->counters, 0, survey->counters.count * sizeof *singles->counters),
    };
    if (stretch->counter_count)
        span_group_add_counters(group, survey, stretch, range,
                                survey->kept_counters.items + stretch->first_counter,
                                stretch->counter_count);
    span_group_add(group, stretch, range, outlet->result.period_ns);
    return stretch->kind != SPAN_FRAME ||
           frame_parts_own(&outlet->presenters, stretch, &group->frame);
}

static bool send_before(struct by_launch *singles, int64_t cpu_ns, struct error *error)
{
    for (; singles->sent < singles->launches.count; singles->sent++) {
        struct launch launch = long_at(&singles->launches, singles->sent);
        struct row row;
        if (launch.end_ns >= cpu_ns)
            break;
        struct stretch stretch = long_at(singles->spans.rows.stretches, launch.place);
        if (!gather(singles, &stretch, launch.ordinal))
            return fail_no_memory(error);
        if (!span_grouper_fill(&singles->spans, &singles->group, launch.place, &row, error) ||
            !outlet_send(singles->spans.grouper.outlet, &row, error))
            return false;
    }
    return true;
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    return span_grouper_interval(grouper, interval, error) &&
           send_before(self(grouper), interval->end_ns, error);
}

static bool finish(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    (void)end_ns;
    bool sent = send_before(self(grouper), INT64_MAX, error);
    span_grouper_warn(&self(grouper)->spans);
    return sent;
}

static void release(struct grouper *grouper)
{
    long_free(&self(grouper)->launches);
    span_grouper_free(grouper);
}

const struct grouper_kind by_launch = {sizeof(struct by_launch),
                                       .cuts_for_itself = true,
                                       .start = start,
                                       .join_until = span_grouper_join_until,
                                       .interval = take_interval,
                                       .loss = span_grouper_loss,
                                       .finish = finish,
                                       .free = release};
