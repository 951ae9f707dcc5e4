/*
 * Tracks and lanes as hidden elements for script/data.js. Attributes and text are escaped like all
 * else on the page, so that no name needs a second kind of quoting.
 */
#include <inttypes.h>

#include "base/text.h"
#include "base/unit.h"
#include "output/html/markup.h"
#include "output/html/sections.h"

/* Of all tracks of all GPUs. Each takes about five bytes. */
enum { NUMBERS_MAX = 260000, CELLS_MIN = 512 };

const char *const html_lane_kinds[] = {[MARK_CALL] = "Calls",
                                       [MARK_ON_THREAD] = "Regions",
                                       [MARK_ON_QUEUE] = "Commands",
                                       [MARK_FRAME] = "Frames"};

struct html_stretch html_shown(const struct result *result, const struct html_gpu *gpu)
{
    struct html_stretch shown = {INT64_MAX, INT64_MIN};
    if (!timeline_is_empty(&gpu->timeline))
        shown = (struct html_stretch){gpu->timeline.start_ns, gpu->timeline.end_ns};
    ARRAY_FOREACH (piece, &gpu->lanes.pieces) {
        shown.from_ns = MIN(shown.from_ns, piece->start_ns);
        shown.to_ns = MAX(shown.to_ns, piece->end_ns);
    }
    const struct row *total = result->total;
    if (total->start_ns > 0)
        shown.from_ns = MAX(shown.from_ns, total->start_ns);
    if (total->end_ns < result->capture.duration_ns)
        shown.to_ns = MIN(shown.to_ns, total->end_ns);
    return shown;
}

struct step {
    char text[32];
};

/* "?" for unknown, else three digits of the value, or of the lowest and the highest. */
static struct step step_of(const struct timeline *timeline, const struct track *track,
                           int64_t number, double scale)
{
    struct cell cell = timeline_cell(track, number);
    if (track_is_of_shares(track))
        cell.low = cell.high = timeline_share(timeline, track, number);
    if (track_is_of_shares(track) ? isnan(cell.low) : !cell.covered_ns)
        return (struct step){"?"};
    struct step step, high;
    snprintf(step.text, sizeof step.text, "%.3g", cell.low / scale);
    snprintf(high.text, sizeof high.text, "%.3g", cell.high / scale);
    if (strcmp(step.text, high.text) != 0)
        text_append(step.text, sizeof step.text, ":%s", high.text);
    return step;
}

/* A step that repeats the one before is left empty. */
static void print_steps(FILE *page, const struct timeline *timeline, const struct track *track,
                        double scale)
{
    struct step last = {""};
    for (int64_t n = timeline_first(timeline); n <= timeline_last(timeline); n++) {
        struct step step = step_of(timeline, track, n, scale);
        fprintf(page, "%s%s", *last.text ? "," : "", strcmp(step.text, last.text) ? step.text : "");
        last = step;
    }
}

static void print_track(FILE *page, const struct timeline *timeline, const struct track *track)
{
    struct cell range = track_summary(timeline, track);
    if (!range.covered_ns)
        return;
    struct track_wording wording = track_wording(timeline, track);
    const struct unit *unit = wording.unit;
    static const char *const prefixes[] = {[TRACK_METRIC] = "",
                                           [TRACK_ENGINE] = "Engine ",
                                           [TRACK_FRAMES] = "",
                                           [TRACK_CONTEXT] = "Context "};
    double top =
        unit->kind == UNIT_PERCENT || range.high <= 0 ? track_top(unit, range.high) : range.high;
    double scale = pow(10, ceil(log10(top)) - 2);
    markup(page, "<data class=level data-name=\"%s%s\" title=\"%s\" data-symbol=\"%s%s\"%s",
           prefixes[track->kind], wording.name, wording.title, unit->symbol,
           unit_has_rate(unit) ? "/s" : "", track->kind == TRACK_FRAMES ? " data-of-frames" : "");
    fprintf(page,
            " data-top=%g data-scale=%g data-from=%" PRId64 " data-to=%" PRId64
            " data-step=%" PRId64 "%s>",
            top * unit->to_base, scale * unit->to_base, timeline->start_ns, timeline->end_ns,
            timeline->cell_ns, unit->kind == UNIT_SIZE ? " data-binary" : "");
    print_steps(page, timeline, track, scale);
    fputs("</data>\n", page);
}

/* A cell that holds several rows takes two numbers. */
static void print_tracks(FILE *page, struct timeline *timeline, size_t numbers_max)
{
    if (timeline_is_empty(timeline))
        return;
    size_t cells_max = MAX(numbers_max / MAX(timeline->tracks.count, 1), CELLS_MIN);
    bool has_window_each = timeline->table && timeline->cell_ns == timeline->table->interval_ns &&
                           timeline->rows <= cells_max;
    if (!has_window_each)
        timeline_coarsen_to(timeline, cells_max / 2);
    for (enum track_kind kind = 0; kind <= TRACK_CONTEXT; kind++)
        ARRAY_FOREACH (track, &timeline->tracks)
            if (track->kind == kind)
                print_track(page, timeline, track);
    int64_t number = timeline_first(timeline);
    fputs("<data class=holes>", page);
    for (struct cell hole; (hole = timeline_next_hole(timeline, &number)).covered_ns;)
        fprintf(page, "%.0f,%.0f ", hole.low, hole.high);
    fputs("</data>\n", page);
}

/* Time since the start of the one before, length, name; then a frame's number, or count and time.
 */
static void print_piece(FILE *page, const struct piece_of_lane *piece, int64_t last_ns)
{
    fprintf(page, "%" PRId64 ",%" PRId64 ",%u", piece->start_ns - last_ns,
            piece->end_ns - piece->start_ns, piece->name);
    if (piece->count > 1)
        fprintf(page, ",%" PRIu64 ",%.0f", piece->count, piece->busy_ns);
    else if (piece->frame)
        fprintf(page, ",%" PRIu32, piece->frame);
    fputc(' ', page);
}

static void print_lanes(FILE *page, const struct lanes *lanes, const struct elisions *elisions)
{
    fputs("<data class=names>(other names)", page);
    for (size_t i = 0; i < lanes->names.keys.count && i + 1 < lanes->names_max; i++) {
        const char *name = lanes->names.keys.items[i].bytes;
        const char *brief = elisions_find(elisions, name);
        markup(page, "\n%s\t%s", name, brief == name ? "" : brief);
    }
    ARRAY_FOREACH (piece, &lanes->pieces) {
        const struct program_lane *lane = &lanes->list.items[piece->lane];
        bool is_first = piece == lanes->pieces.items || piece->lane != piece[-1].lane;
        if (is_first)
            markup(page, "</data>\n<data class=lane data-name=%s title=\"%s\">",
                   html_lane_kinds[lane->kind], lane->title);
        print_piece(page, piece, is_first ? 0 : piece[-1].start_ns);
    }
    fputs("</data>\n", page);
}

static void print_thinning(FILE *page, const struct html_gpu *gpu)
{
    const struct lanes *lanes = &gpu->lanes;
    uint64_t joined = 0;
    ARRAY_FOREACH (piece, &lanes->pieces)
        joined += piece->count > 1 ? piece->count : 0;
    fputs("<p class=\"note thinning\">", page);
    if (joined)
        fprintf(page,
                "Thinned: %" PRIu64 " of %" PRIu64 " spans are joined with others of their name "
                "that start within the same %s; longer ones stand alone. The tables are whole, "
                "and --from and --to give a part in full. ",
                joined, lanes->marks, quantity_duration(lanes->cell_ns).text);
    if (lanes->folds_names)
        fprintf(page, "Only the first %zu names are told apart. ", MAX(lanes->names_max, 1) - 1);
    if (lanes->folds_lanes)
        fprintf(page, "Past the first %d, threads and queues share a lane. ", LANES_MAX);
    if (gpu->timeline.rows && gpu->timeline.metrics_left_out)
        fprintf(page, "%zu more metrics have no chart; choose fewer with -c.",
                gpu->timeline.metrics_left_out);
    fputs("</p>\n", page);
}

void html_print_timeline_data(FILE *page, const struct result *result, struct html_gpu *gpu)
{
    enum { FRAMES_PART = 8 };
    struct html_stretch shown = html_shown(result, gpu);
    const struct row *work = result->verdict.is_of_stretch ? result->judged : NULL;
    size_t numbers_max = NUMBERS_MAX / MAX(result->gpu_count, 1);
    print_thinning(page, gpu);
    markup(page, "<div hidden class=tracks data-name=\"%s\" data-address=\"%s\"", result->gpu.name,
           result->gpu.address);
    fprintf(page, " data-from=%" PRId64 " data-to=%" PRId64, shown.from_ns, shown.to_ns);
    if (work)
        fprintf(page, " data-work-from=%" PRId64 " data-work-to=%" PRId64, work->start_ns,
                work->end_ns);
    fputs(">\n", page);
    print_tracks(page, &gpu->frames.timeline, numbers_max / FRAMES_PART);
    print_tracks(page, &gpu->timeline, numbers_max);
    print_lanes(page, &gpu->lanes, &gpu->names);
    fputs("</div>\n", page);
}
