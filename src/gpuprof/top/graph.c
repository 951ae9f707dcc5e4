#include "gpuprof/top/graph.h"

enum {
    SCALE_WIDTH = 10,
    TIME_AXIS_MIN_HEIGHT = 7,
    MIDDLE_TICK_MIN_HEIGHT = 7,
    TIME_TICK_STEP = 20
};

/* The value at the top of a graph: a round number, so that the scale seldom moves. */
static double ceiling_of(const struct curve *curve)
{
    static const double round_numbers[] = {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    if (curve->unit->kind == UNIT_PERCENT)
        return 100;
    double high = value_as_real(curve_extremes(curve).high);
    if (!(high > 0))
        return 1;
    double decade = pow(10, floor(log10(high)));
    size_t i = 0;
    while (i < LENGTH(round_numbers) - 1 && round_numbers[i] * decade < high)
        i++;
    return round_numbers[i] * decade;
}

/* From 1 to `steps`, so that a value of 0 looks different from no value, which gives 0. */
static int level_of(struct value value, double ceiling, int steps)
{
    if (!value_known(value))
        return 0;
    return (int)fmax(1, fmin(steps, round(value_as_real(value) / ceiling * steps)));
}

void draw_bar(struct pen *pen, enum style style, int width, struct value percent)
{
    int halves = (int)round(fmin(100, fmax(0, value_as_real(percent))) / 100 * width * 2);
    pen_repeat(pen, style, halves / 2, glyphs->bar);
    pen_repeat(pen, style, halves % 2, glyphs->bar_half);
    pen_repeat(pen, STYLE_DIM, width - (halves + 1) / 2,
               value_known(percent) ? glyphs->bar_track : " ");
}

static void draw_hole(struct pen *pen)
{
    struct pen mark = {.y = pen->y, .x = pen->x++, .right = pen->right};
    pen_repeat(&mark, STYLE_BAD, 1, glyphs->lost);
}

void draw_sparkline(struct pen *pen, enum style style, const struct curve *curve)
{
    double ceiling = ceiling_of(curve);
    pen->x += pen_room(pen) - curve->count;
    for (int age = curve->count - 1; age >= 0; age--) {
        const struct point *point = &curve->points[age];
        bool is_active = value_as_real(point->value) > 0 && !point->is_carried;
        if (point->is_hole)
            draw_hole(pen);
        else if (!value_known(point->value))
            pen->x++;
        else /* The top eighth stays free, to keep neighbouring lines apart. */
            pen_repeat(pen, is_active ? style : STYLE_DIM, 1,
                       glyphs->levels[level_of(point->value, ceiling, EIGHTHS - 1)]);
    }
}

int graph_frames(struct box box)
{
    return MAX(box.width - SCALE_WIDTH - 1, 0);
}

static void draw_scale(struct box box, double ceiling, const struct unit *unit)
{
    for (int line = 0; line < box.height; line++) {
        struct pen pen = pen_at(box, line);
        double share = NAN;
        if (line == 0)
            share = 1;
        else if (line == box.height - 1)
            share = 0;
        else if (line == box.height / 2 && box.height >= MIDDLE_TICK_MIN_HEIGHT)
            share = 0.5;
        struct quantity text = quantity_text(value_real(ceiling * share), unit);
        pen_right(&pen, STYLE_DIM, SCALE_WIDTH - 1, isnan(share) ? "" : text.text);
        pen_print(&pen, STYLE_DIM, " %s", isnan(share) ? glyphs->side : glyphs->tick);
    }
}

static void draw_times(struct pen pen, int64_t interval_ns, const char *latest)
{
    for (int age = 0; pen_room(&pen) >= TIME_TICK_STEP / 2; age += TIME_TICK_STEP) {
        struct pen tick = pen;
        pen_end(&tick, STYLE_DIM,
                age ? label("-%s", quantity_duration(age * interval_ns).text).text : latest);
        pen.right -= TIME_TICK_STEP;
    }
}

void draw_graph(struct box box, const struct curve *curve, const struct history *history)
{
    int frames = graph_frames(box);
    struct box times = box_take_bottom(&box, box.height >= TIME_AXIS_MIN_HEIGHT);
    box_take_left(&times, SCALE_WIDTH + 1);
    bool is_now = !history->keeps_all && !history->is_held;
    draw_times(pen_at(times, 0), history->interval_ns, is_now ? "now" : "0 s");
    double ceiling = ceiling_of(curve);
    draw_scale(box_take_left(&box, SCALE_WIDTH + 1), ceiling, curve->unit);

    for (int age = 0; age < curve->count; age++) {
        const struct point *point = &curve->points[age];
        int level = level_of(point->value, ceiling, box.height * EIGHTHS);
        struct box column = {box.top, box.left + frames - 1 - age, box.height, 1};
        for (int line = box.height - 1; level > 0; line--, level -= EIGHTHS) {
            struct pen pen = pen_at(column, line);
            pen_repeat(&pen, point->is_carried ? STYLE_DIM : STYLE_ACCENT, 1,
                       glyphs->levels[MIN(level, EIGHTHS)]);
        }
        struct pen mark = pen_at(column, 0);
        if (point->is_hole)
            draw_hole(&mark);
    }
}
