#include "gpuprof/top/history.h"

/* Enough for the widest graph; more while paused, so that the frame shown stays; all of a file. */
enum { FRAMES_BEHIND = 300, FRAMES_WHILE_HELD = 3600, FRAMES_OF_A_FILE = 50000 };

/* Into which a replay is divided when no interval is given. */
enum { REPLAY_FRAMES = 240 };

static void forget_old_frames(struct history *history)
{
    while (history->shown > FRAMES_BEHIND || history->frames.count > FRAMES_WHILE_HELD) {
        struct row **frames = history->frames.items;
        free(frames[0]);
        memmove(frames, frames + 1, --history->frames.count * sizeof *frames);
        history->shown -= history->shown > 0;
    }
}

static bool take_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct history *history = CONTAINER_OF(sink, struct history, sink);
    if (result->timeline && row->table != result->timeline)
        return true;
    if (history->frames.count == FRAMES_OF_A_FILE)
        return fail_input(error, "that makes more than %d frames; choose a longer --interval",
                          FRAMES_OF_A_FILE);
    if (!array_reserve(&history->frames, history->frames.count + 1))
        return fail_no_memory(error);
    struct row *frame = row_copy(row);
    if (!frame)
        return fail_no_memory(error);
    history->frames.items[history->frames.count++] = frame;
    history->taken++;
    if (history->keeps_all)
        return true;
    if (!history->is_held)
        history->shown = history->frames.count - 1;
    forget_old_frames(history);
    return true;
}

void history_init(struct history *history, bool keeps_all)
{
    *history = (struct history){
        .sink = {.row = take_row, .wants.windows = REPLAY_FRAMES},
        .keeps_all = keeps_all,
    };
}

const struct row *history_row(const struct history *history, size_t age)
{
    if (history->frames.count == 0 || age > history->shown)
        return NULL;
    return history->frames.items[history->shown - age];
}

const struct table *history_table(const struct history *history)
{
    static const struct table empty;
    return history->frames.count ? (*history->frames.items)->table : &empty;
}

void history_seek(struct history *history, ptrdiff_t steps)
{
    ptrdiff_t last = (ptrdiff_t)history->frames.count - 1;
    history->shown = (size_t)MAX(MIN((ptrdiff_t)history->shown + steps, last), 0);
}

void history_clear(struct history *history)
{
    ARRAY_FOREACH (frame, &history->frames)
        free(*frame);
    array_free(&history->frames);
    history->shown = 0;
}
