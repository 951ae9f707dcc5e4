#include "gpuprof/top/keys.h"

#include <curses.h>
#include <limits.h>
#include <wctype.h>

#include "base/text.h"

enum { ESCAPE = 0x1b, DELETE = 0x7f, CONTROL_L = 'L' - '@', LONG_SEEK = 10, FAR = INT_MAX / 2 };

const struct key_help key_helps[] = {
    {"up down  k j", "move in the table; also page up, page down, home, end"},
    {"tab", "switch between metrics and processes"},
    {"/", "filter the table; esc clears the filter"},
    {"s", "sort the table another way"},
    {"d  enter", "describe the selected metric or process"},
    {"c", "show the processes' command lines, or their engines"},
    {"space  p", "pause, or go on"},
    {"left right", "pause and step back or forward in time"},
    {"[ ]", "the same, ten steps at once"},
    {"< >", "go to the first or the last frame"},
    {"+ -", "lengthen or shorten the interval"},
    {"m", "choose the metric set"},
    {"n N  g", "go to the next or previous GPU; choose one from a list"},
    {"o", "close or open the counters, which keep the GPU awake"},
    {"w", "show all warnings: what is missing, and why"},
    {"?  h", "show this help"},
    {"q", "quit"},
    {0},
};

/* A character, or one of ncurses' KEY_ codes negated, since the two ranges overlap. */
typedef int key_code;

static struct list *list_in_use(struct view *view)
{
    if (view->overlay != OVERLAY_NONE)
        return &view->overlay_lines;
    return view->processes_have_focus ? &view->processes : &view->metrics;
}

void overlay_open(struct view *view, enum overlay overlay)
{
    view->overlay = overlay;
    view->overlay_lines = (struct list){0};
    view->chosen = NULL;
}

static bool is_enter(key_code key)
{
    return key == '\n' || key == '\r' || key == -KEY_ENTER;
}

static void type_filter(struct view *view, key_code key)
{
    char *filter = view->typed_into->filter;
    size_t length = strlen(filter);
    if (key == ESCAPE) {
        *filter = '\0';
    } else if (key == -KEY_BACKSPACE || key == DELETE || key == '\b') {
        filter[length ? text_fit(filter, MAX(text_width(filter), 1) - 1) : 0] = '\0';
    } else if (key > 0 && iswprint((wint_t)key) &&
               length + MB_CUR_MAX < sizeof view->typed_into->filter) {
        text_append(filter, sizeof view->typed_into->filter, "%lc", (wint_t)key);
    }
    if (key == ESCAPE || is_enter(key))
        view->typed_into = NULL;
}

static bool move_in_list(struct view *view, key_code key)
{
    struct list *list = list_in_use(view);
    const struct {
        key_code key;
        int steps;
    } moves[] = {
        {-KEY_UP, -1},
        {'k', -1},
        {-KEY_DOWN, 1},
        {'j', 1},
        {-KEY_HOME, -FAR},
        {-KEY_END, FAR},
        {-KEY_PPAGE, -list->height},
        {-KEY_NPAGE, list->height},
    };
    for (size_t i = 0; i < LENGTH(moves); i++) {
        if (moves[i].key != key)
            continue;
        list_move(list, moves[i].steps);
        if (list == &view->metrics)
            select_metric(view);
        return true;
    }
    return false;
}

static bool move_in_time(struct view *view, key_code key)
{
    static const struct {
        key_code key;
        int steps;
    } seeks[] = {
        {-KEY_LEFT, -1},  {-KEY_RIGHT, 1}, {'[', -LONG_SEEK},
        {']', LONG_SEEK}, {'<', -FAR},     {'>', FAR},
    };
    for (size_t i = 0; i < LENGTH(seeks); i++) {
        if (seeks[i].key != key)
            continue;
        view->history.is_held = true;
        history_seek(&view->history, seeks[i].steps);
        return true;
    }
    return false;
}

static enum request step_gpu(struct history *history, bool forward)
{
    size_t count = history->tracks.count;
    history->chosen = (history->chosen + (forward ? 1 : count - 1)) % count;
    return REQUEST_FOLLOW_GPU;
}

static void toggle_commands(struct view *view)
{
    if (view->replay)
        TEXT_SET(view->message, "A recording has no command lines.");
    else
        view->shows_commands = !view->shows_commands;
}

static void toggle_pause(struct view *view)
{
    struct history *history = &view->history;
    history->is_held = !history->is_held;
    if (history->is_held)
        return;
    if (!view->replay)
        history_seek(history, FAR);
    else if (history->shown + 1 == history->count)
        history_seek(history, -FAR);
}

static enum request act_in_overlay(struct view *view, key_code key)
{
    bool is_choice = view->overlay == OVERLAY_SETS || view->overlay == OVERLAY_GPUS;
    if (is_choice && is_enter(key) && view->chosen)
        return REQUEST_USE_CHOSEN;
    if (is_choice && key == '/')
        view->typed_into = &view->overlay_lines;
    else
        overlay_open(view, OVERLAY_NONE);
    return REQUEST_NONE;
}

static enum request act_on_screen(struct view *view, key_code key)
{
    static const struct {
        const char *keys;
        enum request request;
        enum overlay overlay;
    } bindings[] = {
        {"qQ", REQUEST_QUIT, OVERLAY_NONE},
        {"m", REQUEST_LIST_SETS, OVERLAY_NONE},
        {"g", REQUEST_LIST_GPUS, OVERLAY_NONE},
        {"o", REQUEST_TOGGLE_COUNTERS, OVERLAY_NONE},
        {"+=", REQUEST_LONGER_INTERVAL, OVERLAY_NONE},
        {"-", REQUEST_SHORTER_INTERVAL, OVERLAY_NONE},
        {"?h", REQUEST_NONE, OVERLAY_HELP},
        {"d\n\r", REQUEST_NONE, OVERLAY_METRIC},
        {"w", REQUEST_NONE, OVERLAY_NOTES},
    };
    for (size_t i = 0; i < LENGTH(bindings) && key > 0 && key < DELETE; i++) {
        if (strchr(bindings[i].keys, key)) {
            bool is_of_process =
                bindings[i].overlay == OVERLAY_METRIC && view->processes_have_focus;
            overlay_open(view, is_of_process ? OVERLAY_PROCESS : bindings[i].overlay);
            return bindings[i].request;
        }
    }
    if (key == 'n' || key == 'N')
        return step_gpu(&view->history, key == 'n');
    if (key == 'c')
        toggle_commands(view);
    else if (key == '\t')
        view->processes_have_focus = !view->processes_have_focus && processes_height(view) > 0;
    else if (key == '/')
        view->typed_into = list_in_use(view);
    else if (key == ESCAPE)
        *list_in_use(view)->filter = '\0';
    else if (key == 's')
        list_in_use(view)->order++;
    else if (key == ' ' || key == 'p')
        toggle_pause(view);
    return REQUEST_NONE;
}

bool keys_take(struct view *view, enum request *request)
{
    wint_t read;
    int kind = get_wch(&read);
    if (kind == ERR)
        return false;
    key_code key = kind == KEY_CODE_YES ? -(key_code)read : (key_code)read;
    *request = REQUEST_NONE;
    if (key == -KEY_RESIZE || key == CONTROL_L) {
        clearok(curscr, TRUE);
        return true;
    }
    *view->message = '\0';
    /* While a filter is typed, letters are text but the arrows still move. */
    if ((key < 0 || !view->typed_into) && move_in_list(view, key))
        return true;
    if (view->typed_into)
        type_filter(view, key);
    else if (view->overlay != OVERLAY_NONE)
        *request = act_in_overlay(view, key);
    else if (!move_in_time(view, key))
        *request = act_on_screen(view, key);
    return true;
}
