/* The top of the screen: which GPU, when, its gauges and its engines. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "gpuprof/top/graph.h"
#include "gpuprof/top/view.h"

enum { ENGINE_MIN_WIDTH = 36, ENGINE_GAP = 3, PERCENT_WIDTH = 8 };

/* "1:05", or "1:05.250" where frames are shorter than a second. */
static struct label clock_label(int64_t ns, int64_t interval_ns)
{
    int64_t seconds = ns / NS_PER_S;
    struct label text = label("%" PRId64 ":%02" PRId64, seconds / 60, seconds % 60);
    if (interval_ns % NS_PER_S != 0)
        text_append(text.text, sizeof text.text, ".%03" PRId64, ns % NS_PER_S / NS_PER_MS);
    return text;
}

static void draw_time(const struct view *view, struct pen *pen)
{
    const struct history *history = &view->history;
    struct label time = clock_label(history_time_ns(history, history->shown), view->interval_ns);
    pen_end(pen, STYLE_DIM,
            label(" %s every %s", glyphs->dot, quantity_duration(view->interval_ns).text).text);
    pen_end(pen, STYLE_PLAIN, label(" %s", time.text).text);
    /* Until a new capture has a frame, the last of the old one stays. */
    if (history->is_held || (history->count && !history->is_current))
        pen_end(pen, STYLE_WARNING, history->is_held ? " paused" : " switching");
    pen->right--;
}

static void draw_identity(const struct view *view, struct pen pen)
{
    const struct gpu *gpu = &history_track(&view->history)->gpu;
    draw_time(view, &pen);
    const char *simulated = gpu->simulated == SIMULATED_YES ? " simulated" : "";
    const char *name = *gpu->name ? gpu->name : "GPU";
    pen_left(&pen, STYLE_BOLD, MIN((int)text_width(name), pen_room(&pen) - (int)strlen(simulated)),
             name);
    pen_print(&pen, STYLE_WARNING, "%s", simulated);
    const char *const facts[] = {gpu->driver, gpu->address};
    for (size_t i = 0; i < LENGTH(facts); i++) {
        struct label fact = label(" %s %s", glyphs->dot, facts[i]);
        if (*facts[i] && (int)text_width(fact.text) <= pen_room(&pen))
            pen_print(&pen, STYLE_DIM, "%s", fact.text);
    }
}

static void draw_gauge(struct pen *pen, const char *name, const char *text)
{
    if (strcmp(text, "-") == 0 || (int)(text_width(name) + text_width(text)) > pen_room(pen))
        return;
    pen_print(pen, STYLE_DIM, "%s", name);
    pen_print(pen, STYLE_PLAIN, "%s", text);
    pen->x += 2;
}

/* The first of the wordings that fits. */
static void draw_remark(struct pen *pen, const char *const *wordings)
{
    while (wordings[1] && (int)strlen(*wordings) > pen_room(pen))
        wordings++;
    pen_print(pen, STYLE_DIM, "%s", *wordings);
}

static void draw_gauges(const struct view *view, const struct frame *frame, struct pen pen)
{
    static const struct {
        const char *name, *metric, *unit;
        const char *mean; /* of the counters, which beats the monitor's one glance */
    } gauges[] = {
        {"", "GpuActualFrequency", "hz", .mean = "AvgGpuCoreFrequency"},
        {"", "GpuTemperature", .unit = "celsius"},
        {"GPU ", "GpuPower", .unit = "watts"},
        {"package ", "PackagePower", .unit = "watts"},
    };
    static const char *const of_power[] = {"(the open OA stream raises idle power)",
                                           "(OA raises idle power)", "(raised by OA)", NULL};
    static const char *const of_sleep[] = {"(o wakes it and opens its counters)", "(o wakes it)",
                                           NULL};
    static const char *const of_counters[] = {"(o opens its counters)", NULL};
    const char *reasons = frame->row->usage->throttle_reasons;
    if (value_as_real(row_value(frame->row, "GpuThrottled")) > 0)
        pen_end(&pen, STYLE_WARNING, label(" throttled%s%s", *reasons ? ": " : "", reasons).text);
    bool is_asleep = frame_is_asleep(frame);
    if (is_asleep)
        draw_gauge(&pen, "", "asleep");
    for (size_t i = 0; !is_asleep && i < LENGTH(gauges); i++) {
        struct value mean =
            gauges[i].mean ? row_value(frame->row, gauges[i].mean) : value_unknown();
        struct value shown = value_known(mean) ? mean : row_value(frame->row, gauges[i].metric);
        draw_gauge(&pen, gauges[i].name, quantity_text(shown, unit_find(gauges[i].unit)).text);
    }
    if (*frame->power_note)
        draw_remark(&pen, of_power);
    else if (*view->left_asleep &&
             strcmp(view->left_asleep, history_track(&view->history)->gpu.address) == 0)
        draw_remark(&pen, is_asleep ? of_sleep : of_counters);
}

/* Only a card has these, so only a card pays a line for them. The fans come before what may not
 * fit. */
static void draw_sensors(const struct frame *frame, struct box *box)
{
    const struct reading *usage = frame->row->usage;
    struct box rest = *box;
    struct pen pen = pen_at(box_take_top(&rest, 1), 0);
    draw_gauge(&pen, "memory ", memory_label(frame).text);
    for (int kind = SENSOR_KIND_COUNT - 1; kind >= 0; kind--)
        for (size_t i = 0; i < usage->sensor_count; i++) {
            const struct sensor_reading *sensor = &usage->sensors[i];
            if ((int)sensor->kind == kind)
                draw_gauge(&pen, label("%s ", sensor->label).text,
                           quantity_text(sensor->value, unit_find(sensor_unit(sensor->kind))).text);
        }
    if (pen.x > box->left)
        *box = rest;
}

static void draw_position(const struct view *view, struct pen pen)
{
    const struct history *history = &view->history;
    int64_t end_ns = history_time_ns(history, history->count - 1);
    const char *name = basename(view->replay);
    pen_print(&pen, STYLE_DIM, "replay ");
    pen_left(&pen, STYLE_PLAIN, MIN((int)text_width(name), pen_room(&pen) / 3), name);
    pen_end(&pen, STYLE_DIM, label(" %s", clock_label(end_ns, view->interval_ns).text).text);
    pen.x++;
    double percent = 100 * (double)(history->shown + 1) / (double)history->count;
    draw_bar(&pen, STYLE_ACCENT, pen_room(&pen), value_real(percent));
}

/* The line stays once there have been frames, so that a stall does not move the screen. */
static void draw_frame_rate(const struct view *view, struct box *box)
{
    static const struct {
        const char *name, *metric, *unit;
    } gauges[] = {{"median ", "FrameTimeMedian", "ns"},
                  {"longest ", "FrameTimeMax", "ns"},
                  {"1% low ", "Fps1PercentLow", "fps"}};
    const struct row *row = history_row(&view->history);
    struct value count = row_value(row, "Frames"), rate = row_value(row, "Fps");
    if (!value_known(count))
        return;
    struct pen pen = pen_at(box_take_top(box, 1), 0);
    pen_print(&pen, value_known(rate) ? STYLE_BOLD : STYLE_WARNING, "%s  ",
              value_as_real(count) > 0 ? quantity_text(rate, unit_find("fps")).text : "no frames");
    for (size_t i = 0; i < LENGTH(gauges); i++)
        draw_gauge(&pen, gauges[i].name,
                   quantity_text(row_value(row, gauges[i].metric), unit_find(gauges[i].unit)).text);
}

void draw_device(const struct view *view, struct box *box)
{
    const struct frame *frame = history_frame(&view->history);
    draw_identity(view, pen_at(box_take_top(box, 1), 0));
    if (view->history.count && view->replay)
        draw_position(view, pen_at(box_take_top(box, 1), 0));
    if (frame->row)
        draw_frame_rate(view, box);
    if (!frame->row || !frame->row->usage)
        return;
    draw_gauges(view, frame, pen_at(box_take_top(box, 1), 0));
    draw_sensors(frame, box);
}

static struct label engine_label(const struct engine_reading *engine)
{
    if (engine->capacity <= 1)
        return label("%s", engine->name);
    return label("%s %s%u", engine->name, glyphs->times, engine->capacity);
}

void draw_engines(const struct view *view, struct box *box)
{
    const struct reading *usage = history_row(&view->history)->usage;
    int count = usage ? (int)usage->engine_count : 0;
    if (count == 0)
        return;
    int most_across = MAX((box->width + ENGINE_GAP) / (ENGINE_MIN_WIDTH + ENGINE_GAP), 1);
    int lines = howmany(count, most_across), across = howmany(count, lines);
    int width = (box->width + ENGINE_GAP) / across - ENGINE_GAP;
    struct box area = box_take_top(box, MIN(lines, box->height / 2));
    for (int first = 0; first < count; first += lines) {
        struct box column = box_take_left(&area, width);
        box_take_left(&area, ENGINE_GAP);
        int end = MIN(first + lines, count), name_width = 0;
        for (int i = first; i < end; i++)
            name_width = MAX(name_width, (int)text_width(engine_label(&usage->engines[i]).text));
        for (int i = first; i < end; i++) {
            struct value busy = usage->engines[i].busy_percent;
            struct pen pen = pen_at(column, i - first);
            pen_left(&pen, STYLE_PLAIN, name_width + 1, engine_label(&usage->engines[i]).text);
            draw_bar(&pen, STYLE_GOOD, pen_room(&pen) - PERCENT_WIDTH, busy);
            pen_right(&pen, value_as_real(busy) > 0 ? STYLE_BOLD : STYLE_DIM, PERCENT_WIDTH,
                      quantity_text(busy, unit_find("percent")).text);
        }
    }
}
