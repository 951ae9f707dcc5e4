/* A line for every GPU. */
#include "base/text.h"
#include "gpuprof/top/graph.h"
#include "gpuprof/top/view.h"
#include "output/phrases.h"

enum { POINTER_WIDTH = 2, LOAD_WIDTH = 8, GAUGE_WIDTH = 8, MEMORY_WIDTH = 15 };

/* The lines take at most this part of the screen, and scroll beyond it. */
enum { SHARE_OF_SCREEN = 3 };

struct gpu_columns {
    int address, name;
};

static struct value gauge_of(const struct frame *frame, const char *name)
{
    return frame->row ? row_value(frame->row, name) : value_unknown();
}

struct label memory_label(const struct frame *frame)
{
    struct value used = gauge_of(frame, "GpuMemoryUsed"), total = gauge_of(frame, "GpuMemoryTotal");
    const double gib = 1 << 30;
    struct label in_use = value_known(used) ? label("%.1f", value_as_real(used) / gib) : label("-");
    if (!value_known(total))
        return value_known(used) ? label("%s GiB", in_use.text) : in_use;
    double size = value_as_real(total) / gib;
    return label("%s/%.*f GiB", in_use.text, size < 100, size);
}

static void draw_gauges(const struct frame *frame, struct pen pen)
{
    const struct {
        int width;
        struct label text;
    } gauges[] = {
        {MEMORY_WIDTH, memory_label(frame)},
        {GAUGE_WIDTH,
         label("%s", quantity_text(gauge_of(frame, "GpuPower"), unit_find("watts")).text)},
        {GAUGE_WIDTH,
         label("%s", quantity_text(gauge_of(frame, "GpuTemperature"), unit_find("celsius")).text)},
    };
    for (size_t i = 0; i < LENGTH(gauges) && gauges[i].width <= pen_room(&pen); i++)
        pen_right(&pen, strcmp(gauges[i].text.text, "-") == 0 ? STYLE_DIM : STYLE_PLAIN,
                  gauges[i].width, gauges[i].text.text);
}

static void draw_gpu(const struct history *history, const struct gpu_history *track,
                     struct gpu_columns widths, struct box line)
{
    const struct frame *frame = track_frame(history, track, 0);
    bool is_chosen = track == history_track(history), is_asleep = frame_is_asleep(frame);
    enum style style = is_chosen ? STYLE_BOLD : STYLE_PLAIN;
    struct pen pen = pen_at(line, 0);
    pen_left(&pen, STYLE_ACCENT, POINTER_WIDTH, is_chosen ? glyphs->pointer : "");
    pen_left(&pen, STYLE_DIM, widths.address + 1, phrase_short_address(&track->gpu));
    pen_left(&pen, style, widths.name, track->gpu.name);
    pen_right(&pen, value_as_real(frame->load) > 0 ? style : STYLE_DIM, LOAD_WIDTH,
              is_asleep ? "asleep" : quantity_text(frame->load, unit_find("percent")).text);
    struct pen spark = pen;
    spark.x++;
    pen.x = spark.right = MAX(pen.x, pen.right - MEMORY_WIDTH - 2 * GAUGE_WIDTH);
    struct curve curve;
    curve_of_load(&curve, history, track, pen_room(&spark));
    draw_sparkline(&spark, STYLE_GOOD, &curve);
    if (!is_asleep)
        draw_gauges(frame, pen);
}

static struct gpu_columns measure_columns(const struct history *history, int width)
{
    struct gpu_columns widths = {0};
    ARRAY_FOREACH (track, &history->tracks) {
        widths.address = MAX(widths.address, (int)text_width(phrase_short_address(&track->gpu)));
        widths.name = MAX(widths.name, (int)text_width(track->gpu.name));
    }
    int room = width - POINTER_WIDTH - widths.address - 1 - LOAD_WIDTH;
    widths.name = MIN(widths.name, MAX(room - MEMORY_WIDTH - 2 * GAUGE_WIDTH, room / 3));
    return widths;
}

void draw_gpus(struct view *view, struct box *box)
{
    const struct history *history = &view->history;
    struct list *list = &view->gpus;
    int count = (int)history->tracks.count, most = box->height / SHARE_OF_SCREEN;
    if (count < 2)
        return;
    list->cursor = (int)history->chosen;
    list_fit(list, count, count > most ? most - 1 : count);
    struct gpu_columns widths = measure_columns(history, box->width);
    ARRAY_FOREACH (track, &history->tracks)
        if (track - history->tracks.items >= list->first &&
            track - history->tracks.items < list->first + list->height)
            draw_gpu(history, track, widths, box_take_top(box, 1));
    if (count > most) {
        struct pen pen = pen_at(box_take_top(box, 1), 0);
        pen_print(&pen, STYLE_DIM, "  GPUs %s; n shows the next", list_status(list, NULL).text);
    }
}
