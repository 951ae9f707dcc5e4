/* A row for each time in which the device ran nothing of the program's, the longest first. */
#include "analysis/spans/span_grouper.h"

enum { NAMING_PERCENT_MIN = 10 };

struct gap {
    struct range time;
    uint64_t covered_ns; /* by the calls or regions that explain it best; 0 when none do */
    span_name open;      /* their name */
    span_name next;      /* that of the work that ended it */
    uint8_t open_kind;   /* an enum span_kind */
    bool is_last;        /* so no work ended it */
};

/* What the calls or regions of one name have of the gap in hand. */
struct cover {
    int64_t until_ns;
    uint64_t covered_ns, whole_ns;
};

struct by_gap {
    struct grouper grouper;
    LONG_LIST(struct gap) gaps;
    double all_ns;
    struct stretch_cursor cursor;
    struct cover (*covers)[2]; /* by name: calls, then regions */
};

static struct by_gap *self(struct grouper *grouper)
{
    return CONTAINER_OF(grouper, struct by_gap, grouper);
}

static uint64_t length_of(const struct gap *gap)
{
    return (uint64_t)(gap->time.to_ns - gap->time.from_ns);
}

/* NULL for any other span. */
static struct cover *cover_of(const struct by_gap *idle, const struct stretch *stretch)
{
    return stretch->kind != SPAN_CALL && stretch->kind != SPAN_REGION
               ? NULL
               : &idle->covers[stretch->name][stretch->kind == SPAN_REGION];
}

/* Of those that cover half of the gap, the innermost tells most. With none, the largest does. */
static bool explains_better(const struct gap *gap, const struct cover *one,
                            const struct cover *other)
{
    bool both_suffice = 2 * MIN(one->covered_ns, other->covered_ns) >= length_of(gap);
    return both_suffice ? one->whole_ns < other->whole_ns : one->covered_ns > other->covered_ns;
}

static void explain(struct by_gap *idle, struct gap *gap)
{
    struct cover *cover, best = {0};
    ARRAY_FOREACH (met, &idle->cursor.met)
        if ((cover = cover_of(idle, met))) {
            struct range time = stretch_within(met, gap->time);
            cover->covered_ns += (uint64_t)MAX(time.to_ns - MAX(time.from_ns, cover->until_ns), 0);
            cover->whole_ns += stretch_ns_within(met, RANGE_OF_ALL);
            cover->until_ns = MAX(cover->until_ns, time.to_ns);
        }
    ARRAY_FOREACH (met, &idle->cursor.met)
        if ((cover = cover_of(idle, met))) {
            if (explains_better(gap, cover, &best))
                best = *cover, gap->open = met->name, gap->open_kind = met->kind;
            *cover = (struct cover){0};
        }
    /* A call that only brushes a gap would be blamed for all of it. */
    bool is_named = 100 * (double)best.covered_ns >= NAMING_PERCENT_MIN * (double)length_of(gap);
    gap->covered_ns = is_named ? best.covered_ns : 0;
}

static bool add_gap(struct by_gap *idle, struct range time, const struct stretch *next)
{
    struct range range = outlet_range(idle->grouper.outlet);
    struct gap gap = {{MAX(time.from_ns, range.from_ns), MIN(time.to_ns, range.to_ns)},
                      .next = next ? next->name : 0,
                      .is_last = !next};
    if (gap.time.from_ns >= gap.time.to_ns)
        return true;
    if (!stretch_cursor_move(&idle->cursor, &idle->grouper.outlet->survey.stretches, gap.time))
        return false;
    explain(idle, &gap);
    idle->all_ns += (double)length_of(&gap);
    return long_append(&idle->gaps, &gap);
}

/* They are those of the measured GPU, unless the program left that alone. */
static bool find_gaps(struct by_gap *idle)
{
    const struct result *result = &idle->grouper.outlet->result;
    const struct span_survey *survey = &idle->grouper.outlet->survey;
    bool is_elsewhere = true;
    LONG_FOREACH (stretch, &survey->stretches)
        is_elsewhere &= !stretch_is_work(stretch);
    int64_t since_ns = result->zero_ns;
    LONG_FOREACH (stretch, &survey->stretches) {
        if (!(SPAN_KINDS_OF_WORK >> stretch->kind & 1) || stretch->is_elsewhere != is_elsewhere)
            continue;
        if (!add_gap(idle, (struct range){since_ns, stretch->start_ns}, stretch))
            return false;
        since_ns = MAX(since_ns, stretch->end_ns);
    }
    return add_gap(idle, (struct range){since_ns, result->zero_ns + result->capture.duration_ns},
                   NULL);
}

static int longest_first(const void *left, const void *right)
{
    const struct gap *one = left, *other = right;
    return length_of(one) != length_of(other) ? COMPARE(length_of(other), length_of(one))
                                              : COMPARE(one->time.from_ns, other->time.from_ns);
}

static bool send_gap(struct by_gap *idle, const struct gap *gap, struct error *error)
{
    struct outlet *outlet = idle->grouper.outlet;
    int64_t length_ns = (int64_t)length_of(gap);
    struct span_group group = {
        .total_ns = length_of(gap), .covered_ns = gap->covered_ns, .peers_ns = idle->all_ns};
    durations_add(&group.durations, length_ns);
    struct value values[SPAN_VALUES_MAX];
    span_columns_fill(idle->grouper.maker, &group, 0, values);
    struct row row;
    if (!row_maker_fill(idle->grouper.maker, &(struct row_sums){.spans = values}, &row, error))
        return false;
    row.keys = gap->covered_ns ? span_keys(&outlet->survey, gap->open, gap->open_kind)
                               : (struct keys){{{.name = "name"}, {.name = "kind"}}, 2};
    row.keys.items[row.keys.count++] = (struct key){
        "next", .text = gap->is_last ? NULL : span_reader_text(outlet->survey.reader, gap->next)};
    row.count = 1;
    row.start_ns = gap->time.from_ns - outlet->result.zero_ns;
    row.end_ns = row.start_ns + (row.measured_ns = length_ns);
    return outlet_send(outlet, &row, error);
}

static bool finish(struct grouper *grouper, int64_t end_ns, struct error *error)
{
    (void)end_ns;
    struct by_gap *idle = self(grouper);
    idle->covers = calloc(grouper->outlet->survey.name_limit + 1, sizeof *idle->covers);
    if (!idle->covers || !find_gaps(idle) || !long_sort(&idle->gaps, longest_first))
        return fail_no_memory(error);
    LONG_FOREACH (gap, &idle->gaps)
        if (!send_gap(idle, gap, error))
            return false;
    return true;
}

static void release(struct grouper *grouper)
{
    long_free(&self(grouper)->gaps);
    stretch_cursor_free(&self(grouper)->cursor);
    free(self(grouper)->covers);
}

const struct grouper_kind by_gap = {sizeof(struct by_gap), .finish = finish, .free = release};
