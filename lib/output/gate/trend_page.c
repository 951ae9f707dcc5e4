/* A trend as a page: a chart for each metric, with its steps marked. */
#include "output/gate/formats.h"
#include "output/gate/page.h"
#include "output/gate/trend_wording.h"
#include "output/html/markup.h"

enum {
    PLOT_HEIGHT = 100,
    RUN_NAME_COLUMNS = 16,
    /* Past this many on the page, its size matters more than each point's own tooltip. */
    TOOLTIPS_MAX = 20000,
};

/* Run i is drawn at x = i. */
struct plot {
    FILE *page;
    const struct trend *trend;
    const struct metric_history *history;
    struct height_range range;
};

/* How far its band reaches either way. An unbounded one is not drawn. */
static double reach_of(struct moments figure)
{
    return fmax(moments_deviation(figure), isfinite(figure.uncertainty) ? figure.uncertainty : 0);
}

static struct height_range range_of(const struct metric_history *history)
{
    struct sample ends = {0};
    ARRAY_FOREACH (figure, &history->figures)
        if (figure->count) {
            sample_add(&ends, fmax(figure->mean - reach_of(*figure), fmin(figure->mean, 0)));
            sample_add(&ends, figure->mean + reach_of(*figure));
        }
    return range_to_draw(ends.least, ends.most);
}

static double y_of(const struct plot *plot, double value)
{
    double share = (plot->range.high - value) / (plot->range.high - plot->range.low);
    return PLOT_HEIGHT * fmin(fmax(share, 0), 1);
}

/* Each adds to a path for a run that has a figure. */
typedef void run_tracer(const struct plot *plot, size_t run, const struct moments *figure);

static void trace_line(const struct plot *plot, size_t run, const struct moments *figure)
{
    fprintf(plot->page, "%c%zu %.1f", run && figure[-1].count ? 'L' : 'M', run,
            y_of(plot, figure->mean));
}

static void trace_spread(const struct plot *plot, size_t run, const struct moments *figure)
{
    double reach = reach_of(*figure);
    if (reach > 0)
        fprintf(plot->page, "M%zu %.1fV%.1f", run, y_of(plot, figure->mean - reach),
                y_of(plot, figure->mean + reach));
}

static void trace_dot(const struct plot *plot, size_t run, const struct moments *figure)
{
    fprintf(plot->page, "M%zu %.1fh0", run, y_of(plot, figure->mean));
}

static void trace_doubt(const struct plot *plot, size_t run, const struct moments *figure)
{
    if (*plot->trend->circumstances.items[run].doubt)
        trace_dot(plot, run, figure);
}

static void print_figures(const struct plot *plot)
{
    static const struct {
        const char *name;
        run_tracer *trace;
    } layers[] = {{"spread", trace_spread},
                  {"line", trace_line},
                  {"dots", trace_dot},
                  {"doubts", trace_doubt}};
    for (size_t layer = 0; layer < LENGTH(layers); layer++) {
        fprintf(plot->page, "<path class=diff-%s d=\"", layers[layer].name);
        for (size_t run = 0; run < plot->history->figures.count; run++)
            if (plot->history->figures.items[run].count)
                layers[layer].trace(plot, run, &plot->history->figures.items[run]);
        fputs("\"/>", plot->page);
    }
}

static void print_marks(const struct plot *plot)
{
    fputs("<path class=diff-steps d=\"", plot->page);
    ARRAY_FOREACH (shift, &plot->history->shifts)
        fprintf(plot->page, "M%.1f 0V%d", (double)shift->step.at - 0.5, PLOT_HEIGHT);
    fputs("\"/><path class=diff-levels d=\"", plot->page);
    ARRAY_FOREACH (shift, &plot->history->shifts) {
        const struct level_step *step = &shift->step;
        double x = (double)step->at - 0.5;
        if (shift->kind == SHIFT_STEP)
            fprintf(plot->page, "M%.1f %.1fh-%zuM%.1f %.1fh%zu", x, y_of(plot, step->before.mean),
                    step->before.count, x, y_of(plot, step->after.mean), step->after.count);
    }
    fputs("\"/>", plot->page);
}

static void print_tooltips(const struct plot *plot)
{
    const struct metric_history *history = plot->history;
    for (size_t run = 0; run < history->figures.count; run++) {
        struct moments figure = history->figures.items[run];
        struct quantity spread = word_spread(figure);
        fprintf(plot->page, "<rect x=%.1f width=1 height=%d><title>%zu", (double)run - 0.5,
                PLOT_HEIGHT, run + 1);
        markup(plot->page, " (%s): %s%s%s</title></rect>",
               text_shorten(word_run(plot->trend->lineup, run), 40).text,
               word_mean(figure, history->column).text, *spread.text ? " " : "", spread.text);
    }
}

static void print_plot(const struct plot *plot, bool has_tooltips)
{
    const struct lineup *lineup = plot->trend->lineup;
    const struct unit *unit = unit_find(plot->history->column->unit);
    markup(plot->page, "<div class=diff-plot><div><span>%s</span><span>%s</span></div>",
           quantity_text(value_real(plot->range.high), unit).text,
           quantity_text(value_real(plot->range.low), unit).text);
    fprintf(plot->page, "<svg viewBox=\"-.5 0 %zu %d\" preserveAspectRatio=none>",
            lineup->runs.count, PLOT_HEIGHT);
    print_marks(plot);
    print_figures(plot);
    if (has_tooltips)
        print_tooltips(plot);
    markup(plot->page, "</svg><div><span>%s</span><span>%s</span></div></div>",
           text_shorten(word_run(lineup, 0), RUN_NAME_COLUMNS).text,
           text_shorten(word_run(lineup, lineup->runs.count - 1), RUN_NAME_COLUMNS).text);
}

static void print_steps(FILE *page, const struct trend *trend, const struct metric_history *history)
{
    const struct column *column = history->column;
    fputs("<ul>", page);
    ARRAY_FOREACH (shift, &history->shifts) {
        fprintf(page, "<li%s><a href=#run-%zu>", shift->is_doubtful ? " class=lossy" : "",
                shift->step.at + 1);
        markup(page, "%s</a> <small>%s &rarr; %s</small>",
               word_step(trend, shift, RUN_NAME_COLUMNS).text,
               word_mean(shift->step.before, column).text,
               word_mean(shift->step.after, column).text);
    }
    if (!history->shifts.count)
        markup(page, "<li><small>No step found; last %s</small>",
               word_mean(history->figures.items[history->figures.count - 1], column).text);
    fputs("</ul>", page);
}

static bool has_figures(const struct metric_history *history)
{
    ARRAY_FOREACH (figure, &history->figures)
        if (figure->count)
            return true;
    return false;
}

/* Returns how many there were to show. */
static size_t print_histories(FILE *page, const struct trend *trend, const struct elisions *names)
{
    size_t count = 0;
    fputs("<div class=diff-histories>\n", page);
    ARRAY_FOREACH (history, &trend->histories) {
        if (!history_is_shown(trend, history) || ++count > PAGE_ITEMS_MAX)
            continue;
        fputs("<figure class=diff-history><figcaption>", page);
        diff_page_subject(page, trend->lineup, names, history->name, history->column);
        print_steps(page, trend, history);
        fputs("</figcaption>", page);
        if (has_figures(history))
            print_plot(&(struct plot){page, trend, history, range_of(history)},
                       count * history->figures.count <= TOOLTIPS_MAX);
        fputs("</figure>\n", page);
    }
    fputs("</div>\n", page);
    return count;
}

static void print_runs(FILE *page, const struct trend *trend)
{
    fputs("<h2>Runs</h2>\n<ul class=diff-runs>", page);
    for (size_t run = 0; run < trend->lineup->runs.count; run++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", run + 1);
        diff_page_run(page, number, trend->lineup->runs.items[run],
                      word_circumstances(&trend->circumstances.items[run]).text);
    }
    fputs("</ul>\n", page);
}

bool trend_write_page(FILE *out, const struct trend *trend, struct error *error)
{
    struct elisions names = {0};
    bool shortened = shorten_histories(&names, trend, SIZE_MAX);
    if (shortened) {
        diff_page_begin(out, trend->lineup, "trend");
        markup(out,
               "<p class=diff-lead>%s</p>\n<p class=note>A dot is a run, with a band for the "
               "standard deviation of its "
               "repeats or its uncertainty; a red one is in doubt. Axes need not start at 0.</p>\n",
               word_trend_summary(trend).text);
        size_t count = print_histories(out, trend, &names);
        print_runs(out, trend);
        diff_page_end(out, count, word_trend_footnote(trend).text);
    }
    elisions_free(&names);
    return shortened || fail_no_memory(error);
}
