/* The framed pages that lie over the screen: help, a description, warnings and choices. */
#include "base/text.h"
#include "gpuprof/top/command_line.h"
#include "gpuprof/top/keys.h"

enum { PAGE_WIDTH = 76, FRAME_WIDTH = 2, TERM_WIDTH = 16, CHOICE_NAME_WIDTH = 30 };

/* A page is written twice: to count its lines, and then to draw those that are in view. */
struct page {
    struct box box; /* has no height while counting */
    const struct list *list;
    int lines;
};

static struct pen next_line(struct page *page)
{
    return pen_at(page->box, page->lines++ - page->list->first);
}

/* `text` wraps beside `term`, or across the page when that is NULL. */
static void write_entry(struct page *page, const char *term, const char *text)
{
    int indent = term ? TERM_WIDTH : 0;
    do {
        size_t length = text_wrap(text, (size_t)(page->box.width - indent));
        struct pen pen = next_line(page);
        pen_left(&pen, STYLE_BOLD, indent, term ? term : "");
        pen_print(&pen, STYLE_PLAIN, "%.*s", (int)length, text);
        text += length + (text[length] == ' ');
        term = NULL;
    } while (*text);
}

static void write_known(struct page *page, const char *const (*entries)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (entries[i][1] && *entries[i][1])
            write_entry(page, entries[i][0], entries[i][1]);
}

static void write_help(struct view *view, struct page *page)
{
    (void)view;
    for (const struct key_help *help = key_helps; help->keys; help++)
        write_entry(page, help->keys, help->meaning);
}

static void write_metric(struct view *view, struct page *page)
{
    const struct column *column = selected_column(view);
    if (!column) {
        write_entry(page, NULL, "No metric is selected.");
        return;
    }
    const char *const entries[][2] = {
        {"Name", column->name}, {"Title", column->title},      {"Group", column->group},
        {"Unit", column->unit}, {"Same as", column->alias_of}, {"Meaning", column->description},
    };
    write_known(page, entries, LENGTH(entries));
}

static void write_process(struct view *view, struct page *page)
{
    const struct process_reading *process = &view->selected_process;
    if (!*process->name) {
        write_entry(page, NULL, "No process is selected.");
        return;
    }
    struct label pid = label("%u", process->pid);
    struct command_line command = {""};
    if (!view->replay)
        command = command_line_of(process, view->selected_boot_ns);
    const char *const entries[][2] = {
        {"Name", process->name},           {"Pid", pid.text},         {"User", process->user},
        {"Container", process->container}, {"Command", command.text},
    };
    write_known(page, entries, LENGTH(entries));
}

static void write_notes(struct view *view, struct page *page)
{
    const char *power_note = history_frame(&view->history)->power_note;
    for (size_t i = 0; i < view->notes.count; i++) {
        page->lines += i > 0;
        write_entry(page, NULL, view->notes.items[i].message);
    }
    if (*power_note) {
        page->lines += page->lines > 0;
        write_entry(page, NULL, power_note);
    }
    if (page->lines == 0)
        write_entry(page, NULL, "Nothing is missing.");
}

static void write_choices(struct view *view, struct page *page)
{
    view->chosen = NULL;
    int name_width = 0;
    ARRAY_FOREACH (choice, &view->choices)
        name_width = MAX(name_width, (int)text_width(choice->name));
    ARRAY_FOREACH (choice, &view->choices) {
        if (!list_admits(page->list, choice->name) && !list_admits(page->list, choice->detail))
            continue;
        bool is_chosen = page->lines == page->list->cursor;
        if (is_chosen)
            view->chosen = choice;
        struct pen pen = next_line(page);
        pen.inverse = is_chosen;
        pen_left(&pen, STYLE_PLAIN, MIN(name_width, CHOICE_NAME_WIDTH), choice->name);
        pen_left(&pen, is_chosen ? STYLE_PLAIN : STYLE_DIM, pen_room(&pen),
                 label("  %s", choice->detail).text);
    }
    if (page->lines == 0)
        write_entry(page, NULL, "There is none.");
}

static const struct {
    const char *title;
    void (*write)(struct view *view, struct page *page);
} overlays[] = {
    [OVERLAY_HELP] = {"Keys", write_help},
    [OVERLAY_METRIC] = {"Metric", write_metric},
    [OVERLAY_PROCESS] = {"Process", write_process},
    [OVERLAY_NOTES] = {"Warnings", write_notes},
    [OVERLAY_SETS] = {"Choose a metric set", write_choices},
    [OVERLAY_GPUS] = {"Choose a GPU", write_choices},
};

static void draw_edge(struct pen pen, const char *const corners[2], const char *title,
                      const char *status)
{
    pen_print(&pen, STYLE_ACCENT, "%s%s", corners[0], glyphs->rule);
    pen_end(&pen, STYLE_ACCENT, label("%s%s", glyphs->rule, corners[1]).text);
    if (*title)
        pen_print(&pen, STYLE_BOLD, " %s ", title);
    if (*status)
        pen_end(&pen, STYLE_DIM, label(" %s ", status).text);
    pen_repeat(&pen, STYLE_ACCENT, pen_room(&pen), glyphs->rule);
}

static void draw_frame(struct box box, const char *title, const char *status, const char *keys)
{
    draw_edge(pen_at(box_take_top(&box, 1), 0), glyphs->corners, title, status);
    draw_edge(pen_at(box_take_bottom(&box, 1), 0), glyphs->corners + 2, "", keys);
    for (int line = 0; line < box.height; line++) {
        struct pen pen = pen_at(box, line);
        pen_print(&pen, STYLE_ACCENT, "%s", glyphs->side);
        pen_end(&pen, STYLE_ACCENT, glyphs->side);
        pen_repeat(&pen, STYLE_PLAIN, pen_room(&pen), " ");
    }
}

void draw_overlay(struct view *view, struct box screen)
{
    if (view->overlay == OVERLAY_NONE)
        return;
    struct list *list = &view->overlay_lines;
    int width = MIN(PAGE_WIDTH + 2, screen.width - 2);
    struct page page = {.box.width = width - 2 * FRAME_WIDTH, .list = list};
    overlays[view->overlay].write(view, &page);

    int height = MIN(page.lines, screen.height - 2 * FRAME_WIDTH);
    bool is_choice = overlays[view->overlay].write == write_choices;
    /* Text has no cursor to show: every step scrolls it. */
    if (!is_choice)
        list->first = list->cursor = MAX(MIN(list->cursor, page.lines - height), 0);
    list_fit(list, page.lines, height);

    struct box frame = {(screen.height - height - 2) / 2, (screen.width - width) / 2, height + 2,
                        width};
    draw_frame(frame, overlays[view->overlay].title, list_status(list, NULL).text,
               is_choice ? "enter chooses, / filters, esc closes" : "esc closes");
    page =
        (struct page){{frame.top + 1, frame.left + FRAME_WIDTH, height, page.box.width}, list, 0};
    overlays[view->overlay].write(view, &page);
}
