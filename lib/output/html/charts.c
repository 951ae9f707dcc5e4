/* The timeline without a script: SVG that stretches to any width, and HTML labels that do not. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/unit.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/phrases.h"

/* A chart's coordinates are whole cells across, each a pixel or more, and so many steps down. */
enum { CELLS_ACROSS_MAX = 512, HEIGHT = 100 };

/* As many as fit a phone. Labels stay this share of the width clear of the right edge. */
#define AXIS_STEPS_MAX 6.0
#define AXIS_MARGIN 0.04

struct time_unit {
    const char *symbol;
    double ns;
    double shortest_step; /* that is labelled in it */
};

static const struct time_unit time_units[] = {
    {"h", 3600e9, 0.5}, {"min", 60e9, 0.5}, {"s", 1e9, 0.05}, {"ms", 1e6, 0.05}, {"us", 1e3, 0},
};

struct chart {
    FILE *page;
    const struct timeline *timeline;
    const struct track *track;
    double top; /* the value at the upper edge */
    struct html_id holes;
};

enum edge { EDGE_LOW, EDGE_HIGH };

/* Times count from the start of the first cell, to stay within a browser's precision. */
static double x_of(const struct timeline *timeline, double ns)
{
    return ns / (double)timeline->cell_ns - (double)timeline_first(timeline);
}

static long y_of(const struct chart *chart, int64_t number, enum edge edge)
{
    struct cell cell = timeline_cell(chart->track, number);
    double value = edge == EDGE_LOW ? cell.low : cell.high;
    if (track_is_of_shares(chart->track))
        value = timeline_share(chart->timeline, chart->track, number);
    return HEIGHT - lrint(HEIGHT * fmin(fmax(value / chart->top, 0), 1));
}

/* Along the cells from `from` to just before `to`, in either direction. */
static void print_steps(const struct chart *chart, int64_t from, int64_t to, enum edge edge)
{
    int64_t direction = to > from ? 1 : -1;
    for (int64_t next = from; from != to; from = next) {
        long y = y_of(chart, from, edge);
        while (next != to && y_of(chart, next, edge) == y)
            next += direction;
        fprintf(chart->page, "V%ldh%" PRId64, y, next - from);
    }
}

/* One shape for each stretch of known cells: up to their highs, or between highs and lows. */
static void print_shapes(const struct chart *chart, bool is_band)
{
    int64_t first = timeline_first(chart->timeline), last = timeline_last(chart->timeline);
    fprintf(chart->page, "<path class=%s d=\"", is_band ? "band" : "area");
    for (int64_t from = first, to = first; from <= last; from = ++to) {
        while (to <= last && timeline_cell(chart->track, to).covered_ns)
            to++;
        if (to == from)
            continue;
        fprintf(chart->page, "M%" PRId64 " %ld", from - first,
                is_band ? y_of(chart, from, EDGE_HIGH) : HEIGHT);
        print_steps(chart, from, to, EDGE_HIGH);
        if (is_band)
            print_steps(chart, to - 1, from - 1, EDGE_LOW);
        else
            fprintf(chart->page, "V%d", HEIGHT);
        fputc('Z', chart->page);
    }
    fputs("\"/>", chart->page);
}

/* Defined once, and used by every chart. */
static void define_holes(FILE *page, const struct timeline *timeline, struct html_id id)
{
    markup(page, "<svg class=definitions><defs><path id=%s d=\"", id.text);
    int64_t number = timeline_first(timeline);
    for (struct cell hole; (hole = timeline_next_hole(timeline, &number)).covered_ns;)
        fprintf(page, "M%.2f -9H%.2fV%dH%.2fZ", x_of(timeline, hole.low), x_of(timeline, hole.high),
                2 * HEIGHT, x_of(timeline, hole.low));
    fputs("\"/></defs></svg>\n", page);
}

static void print_plot(const struct chart *chart, const char *label)
{
    const struct timeline *timeline = chart->timeline;
    double left = x_of(timeline, (double)timeline->start_ns);
    markup(chart->page, "<svg role=img aria-label=\"%s over time\"", label);
    fprintf(chart->page, " viewBox=\"%g 0 %g %d\" preserveAspectRatio=none>", left,
            x_of(timeline, (double)timeline->end_ns) - left, HEIGHT);
    print_shapes(chart, false);
    if (!track_is_of_shares(chart->track))
        print_shapes(chart, true);
    if (timeline_holes(timeline) && chart->track->kind != TRACK_LANE)
        markup(chart->page, "<use href=\"#%s\"/>", chart->holes.text);
    fputs("</svg>", chart->page);
}

/* A row of labels as wide as the chart above it. */
static void print_time_axis(FILE *page, int64_t start_ns, int64_t end_ns)
{
    double shortest_step_ns = (double)(end_ns - start_ns) / AXIS_STEPS_MAX;
    const struct time_unit *unit = time_units;
    while (shortest_step_ns < unit->ns * unit->shortest_step)
        unit++;
    double step = round_up(shortest_step_ns / unit->ns);
    double start = (double)start_ns / unit->ns, length = (double)(end_ns - start_ns) / unit->ns;
    fputs("<div class=axis>", page);
    for (int i = 0; i <= AXIS_STEPS_MAX; i++) {
        double time = (ceil(start / step) + i) * step, place = (time - start) / length;
        if (place < 1 - AXIS_MARGIN)
            fprintf(page, "<span style=\"left:%.2f%%\">%.12g %s</span>", 100 * place, time,
                    unit->symbol);
    }
    fputs("</div>", page);
}

static struct quantity level_text(double level, const struct unit *unit)
{
    return unit_has_rate(unit) ? quantity_rate(value_real(level), unit, NS_PER_S)
                               : quantity_text(value_real(level), unit);
}

static void print_chart(struct chart chart)
{
    struct cell range = track_summary(chart.timeline, chart.track);
    if (!range.covered_ns)
        return;
    struct track_wording wording = track_wording(chart.timeline, chart.track);
    const struct unit *unit = wording.unit;
    chart.top = track_top(unit, range.high);
    markup(chart.page,
           "<figure><figcaption><b>%s</b> <span>%s</span> <small>%s to %s</small></figcaption>"
           "<div class=top>%s</div>",
           wording.name, wording.title, level_text(range.low, unit).text,
           level_text(range.high, unit).text, level_text(chart.top, unit).text);
    print_plot(&chart, wording.name);
    print_time_axis(chart.page, chart.timeline->start_ns, chart.timeline->end_ns);
    fputs("</figure>\n", chart.page);
}

static void print_shares(struct chart chart, enum track_kind kind, const char *name,
                         const char *title)
{
    const struct timeline *timeline = chart.timeline;
    size_t shown = 0;
    ARRAY_FOREACH (track, &timeline->tracks) {
        if (track->kind != kind)
            continue;
        if (shown++ == 0)
            markup(chart.page,
                   "<figure class=contexts><figcaption><b>%s</b> <span>%s</span></figcaption>",
                   name, title);
        markup(chart.page, "<div class=top>%s", track->name);
        if (kind == TRACK_CONTEXT)
            markup(chart.page, ": %s",
                   quantity_duration(track_summary(timeline, track).covered_ns).text);
        fputs("</div>", chart.page);
        chart.track = track;
        print_plot(&chart, track->name);
    }
    if (shown) {
        print_time_axis(chart.page, timeline->start_ns, timeline->end_ns);
        fputs("</figure>\n", chart.page);
    }
}

static void print_legend(FILE *page, const struct timeline *timeline)
{
    fputs("<p class=note>", page);
    if (timeline->rows && timeline->cell_ns == timeline->table->interval_ns)
        markup(page, "Each step is %s. ", quantity_duration(timeline->cell_ns).text);
    else if (timeline->rows)
        markup(page, "Each step is %s, and shows the lowest and the highest %s in it. ",
               quantity_duration(timeline->cell_ns).text,
               timeline->table->interval_ns ? "window" : "report");
    if (timeline->rows)
        fputs("The line breaks where a value is unknown. ", page);
    if (timeline_holes(timeline))
        fputs("<i class=hole></i> marks lost data.", page);
    fputs("</p>\n", page);
}

/* Marks that were joined are drawn as one, at the start of their piece. */
static bool paint_lanes(struct timeline *timeline, const struct lanes *lanes,
                        struct html_stretch shown)
{
    struct track *track = NULL;
    int64_t painted_ns = 0;
    ARRAY_FOREACH (piece, &lanes->pieces) {
        if (!track || piece->lane != piece[-1].lane) {
            const struct program_lane *lane = &lanes->list.items[piece->lane];
            struct phrase name = {""};
            PHRASE_ADD(name, "%s: %s", html_lane_kinds[lane->kind], lane->title);
            if (!(track = timeline_track(timeline, TRACK_LANE, name.text, LANES_MAX)))
                return false;
            painted_ns = MAX(shown.from_ns, 0);
        }
        int64_t from_ns = MAX(piece->start_ns, painted_ns), to_ns = piece->end_ns;
        if (piece->count > 1)
            to_ns = (int64_t)fmin((double)from_ns + piece->busy_ns, (double)to_ns);
        timeline_paint(timeline, track, from_ns, MIN(to_ns, shown.to_ns), 0);
        painted_ns = MAX(painted_ns, to_ns);
    }
    return true;
}

bool html_print_charts(FILE *page, const struct result *result, struct html_gpu *gpu)
{
    struct timeline *timeline = &gpu->timeline;
    if (!paint_lanes(timeline, &gpu->lanes, html_shown(result, gpu)))
        return false;
    timeline_coarsen_to(timeline, CELLS_ACROSS_MAX);
    if (timeline_is_empty(timeline))
        return true;
    struct chart chart = {page, timeline, .top = 100, .holes = html_id(result, "holes")};
    fputs("<div class=still>", page);
    print_legend(page, timeline);
    if (timeline_holes(timeline))
        define_holes(page, timeline, chart.holes);
    fputs("<div class=charts>", page);
    ARRAY_FOREACH (track, &timeline->tracks) {
        chart.track = track;
        if (track->kind == TRACK_METRIC || track->kind == TRACK_ENGINE)
            print_chart(chart);
    }
    print_shares(chart, TRACK_CONTEXT, "Contexts", "Share of the time on the GPU");
    print_shares(chart, TRACK_LANE, "Program", "Share of the time with a span");
    fputs("</div></div>\n", page);
    return true;
}

void html_print_frame_chart(FILE *page, struct timeline *frames, const struct track *track)
{
    timeline_coarsen_to(frames, CELLS_ACROSS_MAX);
    if (!timeline_is_empty(frames))
        print_chart((struct chart){page, frames, .track = track});
}
