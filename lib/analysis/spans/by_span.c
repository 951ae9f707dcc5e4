/* A row for each name of kernel, call or region, the one with the most time first. */
#include "analysis/advice.h"
#include "analysis/grouper.h"
#include "analysis/probes/totals.h"
#include "analysis/spans/bystanders.h"
#include "analysis/spans/shares.h"
#include "base/suggest.h"
#include "base/text.h"
#include "rows/gpu_work.h"

enum { NAMES_IN_A_WARNING = 3, NAME_LENGTH_IN_A_WARNING = 60, MAIN_KERNEL_PERCENT = 5 };

struct by_span {
    struct grouper grouper;
    const struct span_survey *survey;
    enum span_kind kind;
    bool has_samples;
    bool is_asked_for; /* else only times are wanted: no counters, probes, advice or warnings */
    span_groups groups;
    struct span_shares shares;
    bystander_list bystanders;
    struct probe_totals probes;
};

static struct by_span *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_span, grouper);
}

static struct span_group *find_group(const struct by_span *spans, uint32_t number)
{
    return number < spans->groups.count ? spans->groups.items[number] : NULL;
}

static struct span_group *add_group(struct by_span *spans, const struct stretch *first)
{
    while (spans->groups.count <= first->group)
        if (!array_append(&spans->groups))
            return NULL;
    struct span_group *group = spans->groups.items[first->group] = calloc(1, sizeof *group);
    if (!group)
        return NULL;
    group->start_ns = first->start_ns;
    group->counters = calloc(spans->survey->counters.count + 1, sizeof *group->counters);
    return group->counters ? group : NULL;
}

static bool add_stretch(struct by_span *spans, const struct stretch *stretch)
{
    struct span_group *group = find_group(spans, stretch->group);
    if (!group && !(group = add_group(spans, stretch)))
        return false;
    int64_t duration_ns = stretch->end_ns - stretch->start_ns;
    group->total_ns += (uint64_t)duration_ns;
    group->end_ns = MAX(group->end_ns, stretch->end_ns);
    return array_extend(&group->durations, &duration_ns, 1) &&
           span_shares_add(&spans->shares, *stretch);
}

static bool start(struct grouper *grouper, struct error *error)
{
    struct by_span *spans = self(grouper);
    struct range range = outlet_range(grouper->outlet);
    spans->survey = &grouper->outlet->survey;
    spans->kind = groupings[grouper->table->by].span_kind;
    spans->has_samples = row_maker_evaluator(grouper->maker) != NULL;
    spans->is_asked_for = grouper->table == grouper->outlet->result.table;
    ARRAY_FOREACH (stretch, &spans->survey->stretches)
        if (stretch->kind == spans->kind && range_has(range, stretch->start_ns) &&
            !add_stretch(spans, stretch))
            return fail_no_memory(error);
    span_shares_settle(&spans->shares, &spans->groups);
    return true;
}

/* A step that holds an edge must come alone, and how long the next will be is not known. */
static int64_t join_until(const struct grouper *grouper, int64_t ns)
{
    return row_maker_evaluator(grouper->maker) ? ns : INT64_MAX;
}

static bool take_interval(struct grouper *grouper, const struct interval *interval,
                          struct error *error)
{
    struct by_span *spans = self(grouper);
    return !spans->has_samples || span_shares_take(&spans->shares, &spans->groups, interval) ||
           fail_no_memory(error);
}

static bool take_loss(struct grouper *grouper, int64_t ns, struct losses losses,
                      struct error *error)
{
    (void)ns, (void)error;
    losses_add(&self(grouper)->shares.losses, losses);
    return true;
}

static bool take_reading(struct grouper *grouper, const struct reading *reading,
                         struct error *error)
{
    return !self(grouper)->has_samples || bystanders_add(&self(grouper)->bystanders, reading) ||
           fail_no_memory(error);
}

static struct value add_values(struct value left, struct value right)
{
    uint64_t sum;
    if (left.kind == VALUE_INTEGER && right.kind == VALUE_INTEGER &&
        !__builtin_add_overflow(left.integer, right.integer, &sum))
        return value_integer(sum);
    return value_real(value_as_real(left) + value_as_real(right));
}

static void add_counters(const struct by_span *spans, struct span_group *group,
                         const struct span *span)
{
    double weight = (double)(span->end_ns - span->start_ns + 1);
    for (size_t i = 0; i < span->counter_count; i++) {
        const struct span_counter *counter = &span->counters[i];
        ptrdiff_t index = span_survey_counter(spans->survey, counter->name);
        if (index < 0)
            continue;
        struct counter_total *total = &group->counters[index];
        total->sum = total->spans ? add_values(total->sum, counter->value) : counter->value;
        total->spans += total->last_span != group->spans_seen;
        total->last_span = group->spans_seen;
        total->weight += weight;
        total->missed_weight += weight * counter->missed / COVERAGE_FULL;
    }
}

static void add_execution(struct span_group *call, const struct span *span)
{
    uint64_t duration_ns = (uint64_t)(span->end_ns - span->start_ns);
    call->executions++;
    call->device_ns += duration_ns;
    call->bytes += span->bytes;
    call->transfer_ns += span->bytes ? duration_ns : 0;
}

/* The survey kept only times. The rest is added up as the spans come by again. */
static bool take_span(struct grouper *grouper, const struct span_part *part, struct error *error)
{
    (void)error;
    struct by_span *spans = self(grouper);
    const struct span *span = &part->decoded->span;
    bool is_own = span->kind == spans->kind;
    struct span_group *group = find_group(spans, is_own ? part->group : span->origin);
    if (group && is_own) {
        group->keys = part->keys;
        group->spans_seen++;
        group->failed += span->result != 0;
        add_counters(spans, group, span);
    } else if (group && spans->kind == SPAN_CALL && span->origin) {
        add_execution(group, span);
    }
    return true;
}

static bool take_probe(struct grouper *grouper, enum span_event type, struct varint_cursor *body,
                       struct error *error)
{
    struct by_span *spans = self(grouper);
    return !spans->is_asked_for || spans->kind != SPAN_KERNEL ||
           probe_totals_take(&spans->probes, type, body, outlet_range(grouper->outlet), error);
}

static int by_duration(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static int most_time_first(const void *left, const void *right)
{
    const struct span_group *one = *(struct span_group *const *)left,
                            *other = *(struct span_group *const *)right;
    return one->total_ns != other->total_ns
               ? COMPARE(other->total_ns, one->total_ns)
               : strcmp(keys_label(&one->keys).text, keys_label(&other->keys).text);
}

/* The rows that bear one flag. */
struct flagged {
    size_t count;
    char names[256];
};

static void note_flags(struct flagged flagged[ROW_FLAG_COUNT], const struct row *row)
{
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++)
        if (row_has_flag(row, flag) && flagged[flag].count++ < NAMES_IN_A_WARNING)
            text_append(flagged[flag].names, sizeof flagged[flag].names, "%s%s",
                        flagged[flag].count > 1 ? ", " : "",
                        text_shorten(keys_label(&row->keys).text, NAME_LENGTH_IN_A_WARNING).text);
}

static void warn_of_flags(struct warnings *warnings, struct flagged flagged[ROW_FLAG_COUNT])
{
    static const struct {
        enum warning_id id;
        const char *text;
    } consequences[ROW_FLAG_COUNT] = {
        [FLAG_OVERLAP] = {WARN_OVERLAP,
                          "ran at the same time as others, so their counters, which are "
                          "device-wide, include the others' work"},
        [FLAG_SHORT] = {WARN_SHORTER_THAN_PERIOD,
                        "were shorter than the sampling period, so their counters are mixed with "
                        "what ran around them; record with a shorter --period"},
        [FLAG_UNSAMPLED] =
            {WARN_PARTLY_SAMPLED,
             "ran partly while no counters were sampled, so their totals are too low"},
        [FLAG_SHARED] = {WARN_SHARED, "ran while other processes used the GPU, so their counters, "
                                      "which are device-wide, include that work"},
    };
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++) {
        struct flagged *rows = &flagged[flag];
        if (rows->count > NAMES_IN_A_WARNING)
            text_append(rows->names, sizeof rows->names, " and %zu more",
                        rows->count - NAMES_IN_A_WARNING);
        if (rows->count)
            warnings_add(warnings, consequences[flag].id, "runs of %s %s", rows->names,
                         consequences[flag].text);
    }
}

static void warn_of_idle_probe(const struct by_span *spans, const span_groups *groups)
{
    struct suggestions suggestions = {.wrong = probe_totals_idle_glob(&spans->probes)};
    if (!suggestions.wrong)
        return;
    ARRAY_FOREACH (group, groups)
        suggestions_offer(&suggestions, (*group)->keys.items->text);
    warnings_add(&spans->grouper.outlet->result.warnings, WARN_PROBE_UNMATCHED,
                 "--probe %s matches no kernel that was launched%s", suggestions.wrong,
                 suggestions_text(&suggestions));
}

static bool send_group(struct by_span *spans, struct span_group *group, bool wants_advice,
                       struct flagged flagged[ROW_FLAG_COUNT], struct error *error)
{
    struct outlet *outlet = spans->grouper.outlet;
    struct row_maker *maker = spans->grouper.maker;
    array_sort(&group->durations, by_duration);
    struct value values[SPAN_VALUES_MAX];
    unsigned int flags = span_columns_fill(maker, group, spans->survey->counters.count,
                                           outlet->result.period_ns, values);
    struct tally tally = span_shares_tally(group);
    struct row row;
    if (!row_maker_fill(maker, &(struct row_sums){&tally, .spans = values}, &row, error))
        return false;
    row.keys = group->keys;
    row.count = group->durations.count;
    row.flags = flags;
    row.probe = probe_totals_profile(&spans->probes, row_name(&row));
    row.start_ns = MAX(group->start_ns - outlet->result.zero_ns, 0);
    row.end_ns = MAX(group->end_ns - outlet->result.zero_ns, 0);
    row.measured_ns = spans->has_samples ? group->sampled_ns : group->active_ns;
    note_flags(flagged, &row);
    struct row whole = row_maker_unselected(maker, &row);
    if (wants_advice)
        advice_judge_kernel(&outlet->result, &whole);
    return outlet_send(outlet, &row, error);
}

/* Advice on a kernel that takes next to none of the time would only distract. */
static size_t count_main_kernels(const struct by_span *spans, const span_groups *ranked)
{
    double all_ns = 0;
    ARRAY_FOREACH (group, ranked)
        all_ns += (double)(*group)->total_ns;
    ARRAY_FOREACH (group, ranked)
        (*group)->peers_ns = all_ns;
    size_t count = 0;
    while (spans->is_asked_for && spans->kind == SPAN_KERNEL &&
           count < MIN(ranked->count, KERNEL_FINDINGS_MAX) &&
           100 * (double)ranked->items[count]->total_ns >= MAIN_KERNEL_PERCENT * all_ns)
        count++;
    return count;
}

static bool send_groups(struct by_span *spans, span_groups *ranked, struct error *error)
{
    struct outlet *outlet = spans->grouper.outlet;
    struct flagged flagged[ROW_FLAG_COUNT] = {0};
    array_sort(ranked, most_time_first);
    size_t main_kernels = count_main_kernels(spans, ranked);
    for (size_t i = 0; i < ranked->count; i++)
        if (!send_group(spans, ranked->items[i], i < main_kernels, flagged, error))
            return false;
    if (spans->has_samples)
        warn_of_flags(&outlet->result.warnings, flagged);
    warn_of_idle_probe(spans, ranked);
    if (spans->survey->has_more_counters)
        warnings_add(&outlet->result.warnings, WARN_MORE_COUNTERS,
                     "the spans carry more than %d counters; the rest are left out",
                     COUNTER_KINDS_MAX);
    return true;
}

/* Where they worked throughout, the result says so once for all its rows. */
static void blame_bystanders(struct by_span *spans)
{
    if (usage_of_others(&spans->grouper.outlet->usage.summary) >= MATERIAL_PERCENT)
        return;
    ARRAY_FOREACH (piece, &spans->shares.pieces)
        spans->groups.items[piece->group]->others_ns +=
            bystanders_work_ns(&spans->bystanders, piece->start_ns, piece->end_ns);
}

static bool finish(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    (void)end_ns;
    struct by_span *spans = self(grouper);
    blame_bystanders(spans);
    span_groups ranked = {0};
    bool sent = true;
    ARRAY_FOREACH (group, &spans->groups)
        if (*group && (*group)->spans_seen)
            sent = sent && (array_extend(&ranked, group, 1) || fail_no_memory(error));
    sent = sent && (!ranked.count || send_groups(spans, &ranked, error));
    array_free(&ranked);
    return sent;
}

static void release(struct grouper *grouper)
{
    struct by_span *spans = self(grouper);
    ARRAY_FOREACH (group, &spans->groups) {
        if (!*group)
            continue;
        array_free(&(*group)->durations);
        free((*group)->counters);
        free(*group);
    }
    array_free(&spans->groups);
    array_free(&spans->bystanders);
    span_shares_free(&spans->shares);
    probe_totals_free(&spans->probes);
}

const struct grouper_kind by_span = {sizeof(struct by_span),   .start = start,
                                     .join_until = join_until, .interval = take_interval,
                                     .loss = take_loss,        .reading = take_reading,
                                     .span = take_span,        .probe = take_probe,
                                     .finish = finish,         .free = release};
