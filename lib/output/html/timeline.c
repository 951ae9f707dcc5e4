#include "output/html/timeline.h"

#include "base/text.h"
#include "output/level.h"
#include "rows/traits.h"

/* What keeps the page small and readable. Further contexts share one track. */
enum { METRIC_TRACKS_MAX = 32, CONTEXT_TRACKS_MAX = 8 };

static void merge(struct cell *into, struct cell more)
{
    if (into->covered_ns && more.covered_ns)
        *into = (struct cell){into->covered_ns + more.covered_ns, fmin(into->low, more.low),
                              fmax(into->high, more.high)};
    else if (more.covered_ns)
        *into = more;
}

struct cell track_summary(const struct timeline *timeline, const struct track *track)
{
    struct cell summary = {0};
    for (int64_t n = timeline_first(timeline); n <= timeline_last(timeline); n++)
        merge(&summary, timeline_cell(track, n));
    return summary;
}

/* The spare cells are left empty again. */
static void coarsen(struct timeline *timeline)
{
    ARRAY_FOREACH (track, &timeline->tracks) {
        struct cell *merged = timeline->spare;
        for (int64_t n = timeline_first(timeline); n <= timeline_last(timeline); n++) {
            merge(&merged[n / 2 % TIMELINE_CELLS], timeline_cell(track, n));
            track->cells[n % TIMELINE_CELLS] = (struct cell){0};
        }
        timeline->spare = track->cells;
        track->cells = merged;
    }
    timeline->cell_ns *= 2;
}

void timeline_coarsen_to(struct timeline *timeline, size_t count)
{
    while (!timeline_is_empty(timeline) &&
           timeline_last(timeline) - timeline_first(timeline) >= (int64_t)count)
        coarsen(timeline);
}

/* False for a stretch with no length, which cannot be drawn. */
static bool make_room(struct timeline *timeline, int64_t start_ns, int64_t end_ns)
{
    if (start_ns < 0 || end_ns <= start_ns)
        return false;
    if (!timeline->cell_ns)
        timeline->cell_ns = NS_PER_US;
    if (timeline_is_empty(timeline))
        timeline->start_ns = timeline->end_ns = start_ns;
    start_ns = MIN(start_ns, timeline->start_ns);
    end_ns = MAX(end_ns, timeline->end_ns);
    while ((end_ns - 1) / timeline->cell_ns - start_ns / timeline->cell_ns >= TIMELINE_CELLS)
        coarsen(timeline);
    timeline->start_ns = start_ns;
    timeline->end_ns = end_ns;
    return true;
}

static void paint(const struct timeline *timeline, struct track *track, int64_t start_ns,
                  int64_t end_ns, double value)
{
    while (start_ns < end_ns && !isnan(value)) {
        int64_t ns = MIN(end_ns - start_ns, timeline->cell_ns - start_ns % timeline->cell_ns);
        merge(&track->cells[start_ns / timeline->cell_ns % TIMELINE_CELLS],
              track->kind == TRACK_HOLES
                  ? (struct cell){ns, (double)start_ns, (double)(start_ns + ns)}
                  : (struct cell){ns, value, value});
        start_ns += ns;
    }
}

void timeline_paint(struct timeline *timeline, struct track *track, int64_t start_ns,
                    int64_t end_ns, double value)
{
    if (make_room(timeline, start_ns, end_ns))
        paint(timeline, track, start_ns, end_ns, value);
}

static struct track *add_track(struct timeline *timeline, enum track_kind kind)
{
    struct track track = {kind, .cells = calloc(TIMELINE_CELLS, sizeof *track.cells)};
    if (!timeline->spare)
        timeline->spare = calloc(TIMELINE_CELLS, sizeof *timeline->spare);
    if (track.cells && timeline->spare && array_extend(&timeline->tracks, &track, 1))
        return &timeline->tracks.items[timeline->tracks.count - 1];
    free(track.cells);
    return NULL;
}

struct track *timeline_track(struct timeline *timeline, enum track_kind kind, const char *name,
                             size_t limit)
{
    size_t count = 0;
    char own[sizeof timeline->tracks.items->name];
    TEXT_SET(own, name);
    ARRAY_FOREACH (track, &timeline->tracks)
        if (track->kind == kind && (strcmp(track->name, own) == 0 || count++ == limit))
            return track;
    struct track *added = add_track(timeline, kind);
    if (added)
        TEXT_SET(added->name, count < limit ? own : "others");
    return added;
}

bool timeline_begin(struct timeline *timeline, const struct table *table)
{
    timeline->table = table;
    timeline->cell_ns = table->interval_ns;
    size_t headlines[BAND_SIZE_MAX], count = table_band(table, BAND_HEADLINE, headlines);
    if (table->columns_were_chosen) {
        count = MIN(table->column_count, METRIC_TRACKS_MAX);
        timeline->metrics_left_out = table->column_count - count;
    }
    for (size_t i = 0; i < count; i++) {
        size_t column = table->columns_were_chosen ? i : headlines[i];
        if (!level_is_wanted(table, column))
            continue;
        struct track *track = add_track(timeline, TRACK_METRIC);
        if (!track)
            return false;
        track->column = column;
    }
    return true;
}

bool timeline_add_row(struct timeline *timeline, const struct row *row)
{
    const struct table *table = row->table;
    if (!make_room(timeline, row->start_ns, row->end_ns))
        return true;
    timeline->rows++;
    ARRAY_FOREACH (track, &timeline->tracks) {
        if (track->kind != TRACK_METRIC)
            continue;
        const struct unit *unit = unit_find(table->columns[track->column].unit);
        paint(timeline, track, row->start_ns, row->end_ns,
              value_as_real(level_of(row, track->column, unit)));
    }
    for (size_t i = 0; row->usage && !table->columns_were_chosen && i < row->usage->engine_count;
         i++) {
        const struct engine_reading *engine = &row->usage->engines[i];
        struct track *track = timeline_track(timeline, TRACK_ENGINE, engine->name, ENGINES_MAX);
        if (!track)
            return false;
        paint(timeline, track, row->start_ns, row->end_ns, value_as_real(engine->busy_percent));
    }
    return true;
}

static bool paint_mark(struct timeline *timeline, const struct mark *mark, enum track_kind kind)
{
    struct track *track =
        timeline_track(timeline, kind, kind == TRACK_CONTEXT ? mark->name : "", CONTEXT_TRACKS_MAX);
    if (track)
        paint(timeline, track, mark->start_ns, mark->end_ns, 0);
    return track != NULL;
}

bool timeline_add_mark(struct timeline *timeline, const struct mark *mark)
{
    if (!make_room(timeline, mark->start_ns, mark->end_ns))
        return true;
    return paint_mark(timeline, mark, mark->kind == MARK_HOLE ? TRACK_HOLES : TRACK_SAMPLED) &&
           (mark->kind != MARK_CONTEXT || paint_mark(timeline, mark, TRACK_CONTEXT));
}

void timeline_free(struct timeline *timeline)
{
    ARRAY_FOREACH (track, &timeline->tracks)
        free(track->cells);
    array_free(&timeline->tracks);
    free(timeline->spare);
}

static const struct track *track_of_kind(const struct timeline *timeline, enum track_kind kind)
{
    ARRAY_FOREACH (track, &timeline->tracks)
        if (track->kind == kind)
            return track;
    return NULL;
}

double timeline_share(const struct timeline *timeline, const struct track *track, int64_t number)
{
    int64_t from_ns = number * timeline->cell_ns;
    int64_t ns =
        MIN(timeline->end_ns - from_ns, timeline->cell_ns) - MAX(timeline->start_ns - from_ns, 0);
    const struct track *sampled = track_of_kind(timeline, TRACK_SAMPLED);
    if (track->kind == TRACK_CONTEXT && sampled)
        ns = timeline_cell(sampled, number).covered_ns;
    return ns ? 100 * (double)timeline_cell(track, number).covered_ns / (double)ns : NAN;
}

const struct track *timeline_holes(const struct timeline *timeline)
{
    return track_of_kind(timeline, TRACK_HOLES);
}

struct cell timeline_next_hole(const struct timeline *timeline, int64_t *number)
{
    const struct track *holes = timeline_holes(timeline);
    struct cell hole = {0};
    for (; holes && *number <= timeline_last(timeline); ++*number) {
        struct cell next = timeline_cell(holes, *number);
        if (hole.covered_ns && (!next.covered_ns || next.low != hole.high))
            break;
        merge(&hole, next);
    }
    return hole;
}

struct track_wording track_wording(const struct timeline *timeline, const struct track *track)
{
    if (track->kind == TRACK_FRAMES)
        return (struct track_wording){"FrameTime", track->name, unit_find("ns")};
    if (track->kind != TRACK_METRIC)
        return (struct track_wording){track->name,
                                      track->kind == TRACK_ENGINE ? "Engine class busy"
                                                                  : "Context's share of the time",
                                      unit_find("percent")};
    const struct column *column = &timeline->table->columns[track->column];
    return (struct track_wording){column->name, column->title, unit_find(column->unit)};
}

double round_up(double number)
{
    static const double leading_digits[] = {1, 2, 5};
    double power = pow(10, floor(log10(number)));
    for (size_t i = 0; i < LENGTH(leading_digits); i++)
        if (leading_digits[i] * power >= number)
            return leading_digits[i] * power;
    return 10 * power;
}

double track_top(const struct unit *unit, double high)
{
    if (unit->kind == UNIT_PERCENT && high <= POSSIBLE_PERCENT_MAX)
        return 100;
    return high > 0 ? round_up(high) : 1;
}
