/* The bottom of the screen: what was lost, what is missing, and the keys. */
#include <inttypes.h>

#include "base/text.h"
#include "gpuprof/top/view.h"

enum { MESSAGE_LINES = 3 };

enum audience { FOR_BOTH, FOR_LIVE, FOR_REPLAY, FOR_SEVERAL, FOR_PROCESSES, AUDIENCES };

/* As many are shown as there is room for. */
static const struct {
    const char *key, *meaning;
    enum audience audience;
} hints[] = {
    {"?", "help", FOR_BOTH},          {"q", "quit", FOR_BOTH},      {"n", "next GPU", FOR_SEVERAL},
    {"c", "commands", FOR_PROCESSES}, {"space", "pause", FOR_BOTH}, {"[ ]", "seek", FOR_REPLAY},
    {"m", "set", FOR_LIVE},           {"/", "filter", FOR_BOTH},    {"s", "sort", FOR_BOTH},
    {"d", "describe", FOR_BOTH},      {"tab", "pane", FOR_BOTH},    {"+ -", "interval", FOR_BOTH},
    {"g", "GPU", FOR_LIVE},           {"o", "counters", FOR_LIVE},  {"[ ]", "look back", FOR_LIVE},
    {"w", "warnings", FOR_BOTH},
};

static void draw_keys(const struct view *view, struct pen pen)
{
    const bool is_present[AUDIENCES] = {
        [FOR_BOTH] = true,
        [FOR_LIVE] = !view->replay,
        [FOR_REPLAY] = view->replay,
        [FOR_SEVERAL] = view->history.tracks.count > 1,
        [FOR_PROCESSES] = view->processes_have_focus && !view->replay,
    };
    for (size_t i = 0; i < LENGTH(hints); i++) {
        if (!is_present[hints[i].audience])
            continue;
        if ((int)(strlen(hints[i].key) + 1 + strlen(hints[i].meaning)) > pen_room(&pen))
            return;
        pen_print(&pen, STYLE_BOLD, "%s", hints[i].key);
        pen_print(&pen, STYLE_DIM, " %s  ", hints[i].meaning);
    }
}

static void draw_prompt(const struct list *list, struct pen pen)
{
    pen_print(&pen, STYLE_BOLD, "filter: ");
    pen_print(&pen, STYLE_PLAIN, "%s_", list->filter);
    pen_end(&pen, STYLE_DIM, " enter keeps it, esc clears it");
}

/* A warning that not all GPUs have names those that do. */
static bool is_of_others(const struct history *history, const struct warning *note)
{
    bool names_any = false;
    ARRAY_FOREACH (track, &history->tracks)
        names_any |= strstr(note->message, track->gpu.address) != NULL;
    return names_any && !strstr(note->message, history_track(history)->gpu.address);
}

/* Losses have a line of their own. */
static void draw_first_note(const struct view *view, struct box *box)
{
    const struct warnings *notes = &view->notes;
    const struct warning *note = notes->items, *end = note + notes->count;
    while (note < end && (strncmp(warning_code(note), "lost-", strlen("lost-")) == 0 ||
                          is_of_others(&view->history, note)))
        note++;
    if (note == end)
        return;
    struct pen pen = pen_at(box_take_bottom(box, 1), 0);
    if (notes->count > 1)
        pen_end(&pen, STYLE_DIM, label(" w: %zu more", notes->count - 1).text);
    else if ((int)text_width(note->message) > pen_room(&pen))
        pen_end(&pen, STYLE_DIM, " w: more");
    pen_left(&pen, STYLE_WARNING, pen_room(&pen), note->message);
}

static void draw_losses(struct losses losses, struct pen pen)
{
    pen_print(&pen, STYLE_BAD, "Lost data:");
    if (losses.buffers)
        pen_print(&pen, STYLE_BAD, " %" PRIu64 " %s%s (%s in the graphs)%s", losses.buffers,
                  losses.pauses ? "hole" : "buffer overflow", text_plural(losses.buffers),
                  glyphs->lost, losses.reports ? "," : "");
    if (losses.reports)
        pen_print(&pen, STYLE_BAD, " reports dropped %" PRIu64 " time%s", losses.reports,
                  text_plural(losses.reports));
}

void draw_footer(const struct view *view, struct box *box)
{
    struct pen keys = pen_at(box_take_bottom(box, 1), 0);
    if (view->typed_into)
        draw_prompt(view->typed_into, keys);
    else
        draw_keys(view, keys);
    if (*view->message) {
        int lines = (int)text_width(view->message) <= box->width ? 1 : MESSAGE_LINES;
        struct box area = box_take_bottom(box, lines);
        box_paragraph(&area, STYLE_BAD, view->message);
    } else {
        draw_first_note(view, box);
    }
    struct losses losses = history_track(&view->history)->losses;
    if (losses.buffers || losses.reports)
        draw_losses(losses, pen_at(box_take_bottom(box, 1), 0));
}
