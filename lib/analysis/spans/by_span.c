/* A row for each name of kernel, copy, call or region, the one with the most time first. */
#include "analysis/advice.h"
#include "analysis/probes/totals.h"
#include "analysis/regions/nesting.h"
#include "analysis/spans/span_grouper.h"
#include "base/suggest.h"

struct numbered_group {
    struct span_group group;
    uint32_t number;
    struct counter_total counters[];
};

typedef ARRAY(struct numbered_group *) group_list;

struct by_span {
    struct span_grouper spans;
    bool shows_kernels; /* else no probes are wanted */
    group_list groups;  /* by number; NULL where that has no span */
    uint32_t *parents;  /* as nesting_find() gives them; NULL but for regions */
    struct probe_totals probes;
};

static struct by_span *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_span, spans.grouper);
}

static struct span_group *find_group(const struct by_span *names, uint32_t number)
{
    return number < names->groups.count && names->groups.items[number]
               ? &names->groups.items[number]->group
               : NULL;
}

static struct numbered_group *new_group(const struct outlet *outlet, const struct stretch *first)
{
    const struct span_survey *survey = &outlet->survey;
    struct numbered_group *made =
        calloc(1, sizeof *made + survey->counters.count * sizeof *made->counters);
    if (!made)
        return NULL;
    made->number = first->group;
    made->group.counters = made->counters;
    made->group.keys = (struct keys){{*span_keys(survey, first->name, first->kind).items,
                                      launch_size_key(survey->sizes, first->size)},
                                     1U + outlet->plan.divides_by_size};
    return made;
}

static bool add_stretch(struct by_span *names, const struct stretch *stretch)
{
    const struct outlet *outlet = names->spans.grouper.outlet;
    struct numbered_group **numbered = &names->groups.items[stretch->group];
    if (!*numbered && !(*numbered = new_group(outlet, stretch)))
        return false;
    (*numbered)->group.others_ns += span_grouper_others_ns(&names->spans, stretch);
    span_group_add(&(*numbered)->group, stretch, names->spans.rows.range, outlet->result.period_ns);
    return true;
}

static bool fill_groups(struct by_span *names)
{
    duration_list list = {0};
    struct durations **rows = calloc(names->groups.count + 1, sizeof(struct durations *));
    bool has_room = rows != NULL;
    LONG_FOREACH (stretch, names->spans.rows.stretches)
        if (has_room && stretch_rows_have(&names->spans.rows, stretch))
            has_room =
                add_stretch(names, stretch) &&
                long_append(&list, &(struct row_duration){stretch_ns(stretch), stretch->group});
    ARRAY_FOREACH (numbered, &names->groups)
        if (has_room && *numbered)
            rows[(*numbered)->number] = &(*numbered)->group.durations;
    has_room = has_room && durations_rank(&list, rows, names->groups.count);
    long_free(&list);
    free(rows);
    return has_room;
}

static bool start(struct grouper *grouper, struct error *error)
{
    struct by_span *names = self(grouper);
    names->shows_kernels =
        grouper->table == grouper->outlet->result.table && grouper->table->by == BY_KERNEL;
    if (!span_grouper_start(grouper, error))
        return false;
    while (names->groups.count < names->spans.row_count)
        if (!array_append(&names->groups))
            return fail_no_memory(error);
    if (!fill_groups(names))
        return fail_no_memory(error);
    return !names->spans.owners.outer.count ||
           (names->parents =
                nesting_find(&names->spans.rows, names->spans.row_count, &names->spans.owners)) ||
           fail_no_memory(error);
}

/* The survey kept no counters, threads or cores, nor which call enqueued what. */
static bool take_span(struct grouper *grouper, const struct span_part *part, struct error *error)
{
    (void)error;
    struct by_span *names = self(grouper);
    const struct stretch_rows *rows = &names->spans.rows;
    const struct span *span = &part->decoded->span;
    struct stretch stretch = stretch_of(part);
    bool is_own = stretch_rows_have(rows, &stretch);
    struct span_group *group = find_group(names, is_own ? part->group : span->origin);
    if (group && is_own) {
        if (!group->spans_seen)
            group->keys = part->keys;
        span_group_add_counters(group, &grouper->outlet->survey, &stretch, rows->range,
                                span->counters, span->counter_count);
    } else if (group && grouper->table->by == BY_CALL && span->origin &&
               stretch_meets(&stretch, rows->range)) {
        span_group_add_execution(group, &stretch, rows->range);
    }
    return true;
}

static bool take_probe(struct grouper *grouper, enum span_event type, struct varint_cursor *body,
                       struct error *error)
{
    struct by_span *names = self(grouper);
    return !names->shows_kernels ||
           probe_totals_take(&names->probes, type, body, names->spans.rows.range, error);
}

static int most_time_first(const void *left, const void *right)
{
    const struct span_group *one = &(*(struct numbered_group *const *)left)->group,
                            *other = &(*(struct numbered_group *const *)right)->group;
    return one->total_ns != other->total_ns
               ? COMPARE(other->total_ns, one->total_ns)
               : strcmp(keys_label(&one->keys).text, keys_label(&other->keys).text);
}

static void warn_of_idle_probe(const struct by_span *names, const group_list *groups)
{
    struct suggestions suggestions = {.wrong = probe_totals_idle_glob(&names->probes)};
    if (!suggestions.wrong)
        return;
    ARRAY_FOREACH (group, groups)
        suggestions_offer(&suggestions, (*group)->group.keys.items->text);
    warnings_add(&names->spans.grouper.outlet->result.warnings, WARN_PROBE_UNMATCHED,
                 "--probe %s matches no kernel that was launched%s", suggestions.wrong,
                 suggestions_text(&suggestions));
}

static bool send_group(struct by_span *names, struct numbered_group *numbered, size_t rank,
                       struct error *error)
{
    struct outlet *outlet = names->spans.grouper.outlet;
    struct span_group *group = &numbered->group;
    const struct span_group *parent = names->parents && names->parents[numbered->number]
                                          ? find_group(names, names->parents[numbered->number] - 1)
                                          : NULL;
    group->parent = parent ? parent->keys.items->text : NULL;
    struct row row;
    if (!span_grouper_fill(&names->spans, group, numbered->number, &row, error))
        return false;
    /* A probe's profile is of the launches of every size. */
    row.probe = row.keys.count == 1 ? probe_totals_profile(&names->probes, row_name(&row)) : NULL;
    struct row whole = row_maker_unselected(names->spans.grouper.maker, &row);
    if (row.table->by == BY_KERNEL)
        advice_judge_kernel(&outlet->result, &whole, rank);
    return outlet_send(outlet, &row, error);
}

static bool send_groups(struct by_span *names, group_list *ranked, struct error *error)
{
    double all_ns = 0;
    ARRAY_FOREACH (numbered, ranked)
        all_ns += (double)(*numbered)->group.total_ns;
    array_sort(ranked, most_time_first);
    for (size_t i = 0; i < ranked->count; i++) {
        ranked->items[i]->group.peers_ns = all_ns;
        if (!send_group(names, ranked->items[i], i, error))
            return false;
    }
    span_grouper_warn(&names->spans);
    warn_of_idle_probe(names, ranked);
    return true;
}

static bool finish(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    (void)end_ns;
    struct by_span *names = self(grouper);
    group_list ranked = {0};
    bool sent = true;
    ARRAY_FOREACH (numbered, &names->groups)
        if (*numbered)
            sent = sent && (array_extend(&ranked, numbered, 1) || fail_no_memory(error));
    sent = sent && (!ranked.count || send_groups(names, &ranked, error));
    array_free(&ranked);
    return sent;
}

static void release(struct grouper *grouper)
{
    struct by_span *names = self(grouper);
    ARRAY_FOREACH (numbered, &names->groups)
        free(*numbered);
    array_free(&names->groups);
    free(names->parents);
    probe_totals_free(&names->probes);
    span_grouper_free(grouper);
}

const struct grouper_kind by_span = {sizeof(struct by_span),
                                     .cuts_for_itself = true,
                                     .start = start,
                                     .join_until = span_grouper_join_until,
                                     .interval = span_grouper_interval,
                                     .loss = span_grouper_loss,
                                     .span = take_span,
                                     .probe = take_probe,
                                     .finish = finish,
                                     .free = release};
