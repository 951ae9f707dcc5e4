/* The top of the screen: which GPU, when, its gauges and its engines. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "gpuprof/top/graph.h"
#include "gpuprof/top/view.h"
#include "output/phrases.h"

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
    const struct row *row = history_row(&view->history, 0);
    struct label time = clock_label(row ? row->end_ns : 0, view->interval_ns);
    pen_end(pen, STYLE_DIM,
            label(" %s every %s", glyphs->dot, quantity_duration(view->interval_ns).text).text);
    pen_end(pen, STYLE_PLAIN, label(" %s", time.text).text);
    if (view->history.is_held)
        pen_end(pen, STYLE_WARNING, " paused");
    pen->right--;
}

static void draw_identity(const struct view *view, struct pen pen)
{
    const struct gpu *gpu = view->gpu;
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

static void draw_gauge(struct pen *pen, const char *name, struct value value, const char *unit)
{
    if (!value_known(value))
        return;
    struct quantity text = quantity_text(value, unit_find(unit));
    if ((int)(strlen(name) + strlen(text.text)) > pen_room(pen))
        return;
    pen_print(pen, STYLE_DIM, "%s", name);
    pen_print(pen, STYLE_PLAIN, "%s", text.text);
    pen->x += 2;
}

static void draw_gauges(const struct view *view, const struct row *row, struct pen pen)
{
    const struct reading *usage = row->usage;
    if (value_as_real(row_value(row, "GpuThrottled")) > 0)
        pen_end(
            &pen, STYLE_WARNING,
            label(" throttled%s%s", *usage->throttle_reasons ? ": " : "", usage->throttle_reasons)
                .text);
    draw_gauge(&pen, "", row_value(row, "GpuActualFrequency"), "hz");
    draw_gauge(&pen, "", row_value(row, "GpuTemperature"), "celsius");
    draw_gauge(&pen, "GPU ", row_value(row, "GpuPower"), "watts");
    draw_gauge(&pen, "package ", row_value(row, "PackagePower"), "watts");
    static const char *const wordings[] = {"(the open OA stream raises idle power)",
                                           "(OA raises idle power)", "(raised by OA)"};
    size_t wording = 0;
    while (wording < LENGTH(wordings) - 1 && (int)strlen(wordings[wording]) > pen_room(&pen))
        wording++;
    if (*phrase_power_note(view->result, row))
        pen_print(&pen, STYLE_DIM, "%s", wordings[wording]);
}

static void draw_position(const struct view *view, struct pen pen)
{
    const struct history *history = &view->history;
    const struct row *last = history->frames.items[history->frames.count - 1];
    const char *name = basename(view->replay);
    pen_print(&pen, STYLE_DIM, "replay ");
    pen_left(&pen, STYLE_PLAIN, MIN((int)text_width(name), pen_room(&pen) / 3), name);
    pen_end(&pen, STYLE_DIM, label(" %s", clock_label(last->end_ns, view->interval_ns).text).text);
    pen.x++;
    double percent = 100 * (double)(history->shown + 1) / (double)history->frames.count;
    draw_bar(&pen, STYLE_ACCENT, pen_room(&pen), value_real(percent));
}

void draw_device(const struct view *view, struct box *box)
{
    const struct row *row = history_row(&view->history, 0);
    draw_identity(view, pen_at(box_take_top(box, 1), 0));
    if (row && view->replay)
        draw_position(view, pen_at(box_take_top(box, 1), 0));
    if (row && row->usage)
        draw_gauges(view, row, pen_at(box_take_top(box, 1), 0));
}

static struct label engine_label(const struct engine_reading *engine)
{
    if (engine->capacity <= 1)
        return label("%s", engine->name);
    return label("%s %s%u", engine->name, glyphs->times, engine->capacity);
}

void draw_engines(const struct view *view, struct box *box)
{
    const struct reading *usage = history_row(&view->history, 0)->usage;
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
