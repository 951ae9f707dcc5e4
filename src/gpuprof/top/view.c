/* Shares the screen out among the panes. */
#include "gpuprof/top/view.h"

#include "base/text.h"

enum {
    WIDTH_MIN = 40,
    HEIGHT_MIN = 10,
    ROOMY_HEIGHT = 32, /* from here on, blank lines part the panes */
    WIDE_WIDTH = 140,  /* from here on, the metrics get a column of their own */
    GUTTER = 3,
    PROCESSES_MIN_HEIGHT = 5,
    GRAPH_MIN_HEIGHT = 4,
    METRICS_MIN_HEIGHT = 4,
};

void draw_heading(struct box *box, enum style style, const char *name, const char *status)
{
    struct pen pen = pen_at(box_take_top(box, 1), 0);
    if (*status)
        pen_end(&pen, STYLE_DIM, label(" %s", status).text);
    pen_left(&pen, style, (int)text_width(name), name);
    pen_print(&pen, style, " ");
    pen_repeat(&pen, STYLE_DIM, pen_room(&pen), glyphs->rule);
}

/* It changes only in steps, so that the panes do not jump with every process that comes or goes. */
static int process_share(const struct view *view, int available, int most)
{
    int wanted = processes_height(view);
    if (wanted == 0)
        return 0;
    if (view->processes_have_focus)
        most = MAX(most, available * 2 / 3);
    return MIN(roundup(wanted, PROCESSES_MIN_HEIGHT),
               MAX(most, MIN(PROCESSES_MIN_HEIGHT, available / 2)));
}

static void draw_stacked(struct view *view, struct box body, int gap)
{
    struct box processes =
        box_take_bottom(&body, process_share(view, body.height, body.height / 3));
    box_take_bottom(&body, processes.height ? gap : 0);
    int listed = (int)view->listed_metrics.count + 1;
    int graph_height = MAX(MAX(body.height * 2 / 5, body.height - listed - gap), GRAPH_MIN_HEIGHT);
    if (body.height >= graph_height + MIN(METRICS_MIN_HEIGHT, listed) && selected_column(view)) {
        draw_selected_metric(view, box_take_bottom(&body, graph_height));
        box_take_bottom(&body, gap);
    }
    draw_metrics(view, body);
    draw_processes(view, processes);
}

static void draw_side_by_side(struct view *view, struct box body, int gap)
{
    draw_metrics(view, box_take_left(&body, body.width * 12 / 25));
    box_take_left(&body, GUTTER);
    int height = MAX(process_share(view, body.height, body.height / 2), body.height / 4);
    draw_processes(view, box_take_bottom(&body, processes_height(view) ? height : 0));
    box_take_bottom(&body, gap);
    draw_selected_metric(view, body);
}

static void draw_absence(const struct view *view, struct box body)
{
    const struct warning *left_out = warnings_find(&view->notes, WARN_GPU_LEFT_OUT);
    box_take_top(&body, 1);
    if (!view->history.is_current)
        box_paragraph(&body, STYLE_DIM, label("Measuring%s", glyphs->ellipsis).text);
    else if (left_out && strstr(left_out->message, history_track(&view->history)->gpu.address))
        box_paragraph(&body, STYLE_BAD, left_out->message);
    else
        box_paragraph(&body, STYLE_DIM, "This GPU was not measured in this interval.");
}

static void draw_panes(struct view *view, struct box screen)
{
    int gap = screen.height >= ROOMY_HEIGHT;
    struct box body = {screen.top, screen.left + 1, screen.height, screen.width - 2};
    draw_gpus(view, &body);
    box_take_top(&body, body.top > screen.top ? gap : 0);
    draw_device(view, &body);
    box_take_top(&body, gap);
    draw_footer(view, &body);
    box_take_bottom(&body, gap);
    if (!history_row(&view->history)) {
        draw_absence(view, body);
        return;
    }
    int top = body.top;
    draw_engines(view, &body);
    box_take_top(&body, body.top > top ? gap : 0);
    if (screen.width >= WIDE_WIDTH)
        draw_side_by_side(view, body, gap);
    else
        draw_stacked(view, body, gap);
}

void view_draw(struct view *view)
{
    struct box screen = screen_begin();
    arrange_metrics(view);
    if (screen.width < WIDTH_MIN || screen.height < HEIGHT_MIN) {
        box_paragraph(&screen, STYLE_PLAIN,
                      label("Too small: top needs %dx%d. q quits.", WIDTH_MIN, HEIGHT_MIN).text);
    } else {
        draw_panes(view, screen);
        draw_overlay(view, screen);
    }
    screen_show();
}
