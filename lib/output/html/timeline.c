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

struct cell track_summary(const struct track *track)
{
    struct cell summary = {0};
    for (size_t i = 0; i < TIMELINE_CELLS; i++)
        merge(&summary, track->cells[i]);
    return summary;
}

static void coarsen(struct timeline *timeline)
{
    ARRAY_FOREACH (track, &timeline->tracks) {
        struct cell merged[TIMELINE_CELLS] = {0};
        for (int64_t n = timeline_first(timeline); n <= timeline_last(timeline); n++)
            merge(&merged[n / 2 % TIMELINE_CELLS], timeline_cell(track, n));
        memcpy(track->cells, merged, sizeof merged);
    }
    timeline->cell_ns *= 2;
}

/* False for a stretch with no length, which cannot be drawn. */
static bool make_room(struct timeline *timeline, int64_t start_ns, int64_t end_ns)
{
    if (start_ns < 0 || end_ns <= start_ns)
        return false;
    if (timeline->start_ns == timeline->end_ns)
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

/* Past `limit` tracks of the kind, new names share one. NULL when memory runs out. */
static struct track *find_track(struct timeline *timeline, enum track_kind kind, const char *name,
                                size_t limit)
{
    size_t count = 0;
    ARRAY_FOREACH (track, &timeline->tracks)
        if (track->kind == kind && (strcmp(track->name, name) == 0 || count++ == limit))
            return track;
    struct track *added = array_append(&timeline->tracks);
    if (added) {
        added->kind = kind;
        TEXT_SET(added->name, count < limit ? name : "others");
    }
    return added;
}

bool timeline_begin(struct timeline *timeline, const struct table *table)
{
    timeline->table = table;
    timeline->cell_ns = table->interval_ns ? table->interval_ns : NS_PER_US;
    size_t headlines[BAND_SIZE_MAX], count = table_band(table, BAND_HEADLINE, headlines);
    if (table->columns_were_chosen) {
        count = MIN(table->column_count, METRIC_TRACKS_MAX);
        timeline->metrics_left_out = table->column_count - count;
    }
    for (size_t i = 0; i < count; i++) {
        size_t column = table->columns_were_chosen ? i : headlines[i];
        if (!level_is_wanted(table, column))
            continue;
        struct track *track = array_append(&timeline->tracks);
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
        struct track *track = find_track(timeline, TRACK_ENGINE, engine->name, ENGINES_MAX);
        if (!track)
            return false;
        paint(timeline, track, row->start_ns, row->end_ns, value_as_real(engine->busy_percent));
    }
    return true;
}

bool timeline_add_mark(struct timeline *timeline, const struct mark *mark)
{
    if (!make_room(timeline, mark->start_ns, mark->end_ns) || mark->kind == MARK_IDLE)
        return true;
    struct track *track = mark->kind == MARK_HOLE
                              ? find_track(timeline, TRACK_HOLES, "", 1)
                              : find_track(timeline, TRACK_CONTEXT, mark->name, CONTEXT_TRACKS_MAX);
    if (track)
        paint(timeline, track, mark->start_ns, mark->end_ns, 0);
    return track != NULL;
}
