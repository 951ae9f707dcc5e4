/* The timeline as SVG that stretches to any width. Labels are HTML, so that they do not. */
#include <inttypes.h>

#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/level.h"

/* A chart's coordinates are whole cells across, and this many steps down. */
enum { HEIGHT = 100 };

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
    if (chart->track->kind == TRACK_CONTEXT) {
        const struct timeline *timeline = chart->timeline;
        double width = fmin(x_of(timeline, (double)timeline->end_ns),
                            (double)(number + 1 - timeline_first(timeline))) -
                       fmax(x_of(timeline, (double)timeline->start_ns),
                            (double)(number - timeline_first(timeline)));
        value = 100 * (double)cell.covered_ns / (width * (double)timeline->cell_ns);
    }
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

static const struct track *find_holes(const struct timeline *timeline)
{
    ARRAY_FOREACH (track, &timeline->tracks)
        if (track->kind == TRACK_HOLES)
            return track;
    return NULL;
}

/* Defined once, and used by every chart. */
static void define_holes(FILE *page, const struct timeline *timeline, const struct track *holes,
                         struct html_id id)
{
    markup(page, "<svg class=definitions><defs><path id=%s d=\"", id.text);
    for (int64_t n = timeline_first(timeline), last = timeline_last(timeline); n <= last; n++) {
        struct cell hole = timeline_cell(holes, n);
        if (!hole.covered_ns)
            continue;
        while (n < last && timeline_cell(holes, n + 1).covered_ns &&
               timeline_cell(holes, n + 1).low == hole.high)
            hole.high = timeline_cell(holes, ++n).high;
        fprintf(page, "M%.2f -9H%.2fV%dH%.2fZ", x_of(timeline, hole.low), x_of(timeline, hole.high),
                2 * HEIGHT, x_of(timeline, hole.low));
    }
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
    if (chart->track->kind != TRACK_CONTEXT)
        print_shapes(chart, true);
    if (find_holes(timeline))
        markup(chart->page, "<use href=\"#%s\"/>", chart->holes.text);
    fputs("</svg>", chart->page);
}

/* The first of 1, 2, 5, 10, 20, ..., times any power of ten, that is not below `number`. */
static double round_up(double number)
{
    static const double leading_digits[] = {1, 2, 5};
    double power = pow(10, floor(log10(number)));
    for (size_t i = 0; i < LENGTH(leading_digits); i++)
        if (leading_digits[i] * power >= number)
            return leading_digits[i] * power;
    return 10 * power;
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
    return level_is_rate(unit) ? quantity_rate(value_real(level), unit, NS_PER_S)
                               : quantity_text(value_real(level), unit);
}

static void print_chart(struct chart chart, const char *name, const char *title,
                        const struct unit *unit)
{
    struct cell range = track_summary(chart.track);
    if (!range.covered_ns)
        return;
    chart.top = range.high > 0 ? round_up(range.high) : 1;
    if (unit->kind == UNIT_PERCENT && range.high <= POSSIBLE_PERCENT_MAX)
        chart.top = 100;
    markup(chart.page,
           "<figure><figcaption><b>%s</b> <span>%s</span> <small>%s to %s</small></figcaption>"
           "<div class=top>%s</div>",
           name, title, level_text(range.low, unit).text, level_text(range.high, unit).text,
           level_text(chart.top, unit).text);
    print_plot(&chart, name);
    print_time_axis(chart.page, chart.timeline->start_ns, chart.timeline->end_ns);
    fputs("</figure>\n", chart.page);
}

static void print_contexts(FILE *page, const struct timeline *timeline, struct html_id holes)
{
    bool has_contexts = false;
    ARRAY_FOREACH (track, &timeline->tracks) {
        if (track->kind != TRACK_CONTEXT)
            continue;
        if (!has_contexts)
            fputs("<figure class=contexts><figcaption><b>Contexts</b> "
                  "<span>Share of the time on the GPU</span></figcaption>",
                  page);
        has_contexts = true;
        markup(page, "<div class=top>%s: %s</div>", track->name,
               quantity_duration(track_summary(track).covered_ns).text);
        print_plot(&(struct chart){page, timeline, track, 100, holes}, track->name);
    }
    if (has_contexts) {
        print_time_axis(page, timeline->start_ns, timeline->end_ns);
        fputs("</figure>\n", page);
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
    if (timeline->rows && timeline->metrics_left_out)
        fprintf(page, "%zu more metrics have no chart; choose fewer with -c. ",
                timeline->metrics_left_out);
    if (find_holes(timeline))
        fputs("<i class=hole></i> marks lost data.", page);
    fputs("</p>\n", page);
}

void html_print_timeline(FILE *page, const struct result *result, const struct timeline *timeline)
{
    if (timeline->start_ns == timeline->end_ns)
        return;
    struct html_id holes = html_id(result, "holes");
    markup(page, "<section id=%s><h2>Timeline</h2>", html_id(result, "timeline").text);
    print_legend(page, timeline);
    if (find_holes(timeline))
        define_holes(page, timeline, find_holes(timeline), holes);
    fputs("<div class=charts>", page);
    ARRAY_FOREACH (track, &timeline->tracks) {
        struct chart chart = {.page = page, .timeline = timeline, .track = track, .holes = holes};
        if (track->kind == TRACK_METRIC) {
            const struct column *column = &timeline->table->columns[track->column];
            print_chart(chart, column->name, column->title, unit_find(column->unit));
        } else if (track->kind == TRACK_ENGINE) {
            print_chart(chart, track->name, "Engine class busy", unit_find("percent"));
        }
    }
    print_contexts(page, timeline, holes);
    fputs("</div></section>\n", page);
}
