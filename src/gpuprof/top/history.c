#include "gpuprof/top/history.h"

/* Enough for the widest graph; more while paused, so that the frame shown stays; all of a file. */
enum { FRAMES_BEHIND = 300, FRAMES_WHILE_HELD = 3600, FRAMES_OF_A_FILE = 50000 };

static void frame_free(struct frame *frame)
{
    array_free(&frame->usage.processes);
    free(frame);
}

static struct frame *frame_new(const struct row *row, size_t column_count)
{
    size_t values_size = column_count * sizeof(struct value);
    struct frame *frame = calloc(1, sizeof *frame + values_size);
    if (!frame)
        return NULL;
    frame->row = *row;
    frame->row.values = values_size ? memcpy(frame->values, row->values, values_size) : NULL;
    if (!row->usage)
        return frame;
    frame->usage = *row->usage;
    frame->row.usage = &frame->usage;
    size_t count = row->usage->processes.count, size = count * sizeof(struct process_reading);
    frame->usage.processes.capacity = count;
    frame->usage.processes.items = count ? malloc(size) : NULL;
    if (frame->usage.processes.items) {
        memcpy(frame->usage.processes.items, row->usage->processes.items, size);
    } else if (count) {
        free(frame);
        return NULL;
    }
    return frame;
}

static void forget_old_frames(struct history *history)
{
    while (history->shown > FRAMES_BEHIND || history->frames.count > FRAMES_WHILE_HELD) {
        struct frame **frames = history->frames.items;
        frame_free(frames[0]);
        memmove(frames, frames + 1, --history->frames.count * sizeof *frames);
        history->shown -= history->shown > 0;
    }
}

static bool take_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct history *history = CONTAINER_OF(sink, struct history, sink);
    if (history->frames.count == FRAMES_OF_A_FILE)
        return fail_input(error, "that makes more than %d frames; choose a longer --interval",
                          FRAMES_OF_A_FILE);
    if (!array_reserve(&history->frames, history->frames.count + 1))
        return fail_no_memory(error);
    struct frame *frame = frame_new(row, result->column_count);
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

static bool take_result(struct row_sink *sink, const struct result *result, struct error *error)
{
    (void)sink, (void)result, (void)error;
    return true;
}

void history_init(struct history *history, bool keeps_all)
{
    *history = (struct history){
        .sink = {.begin = take_result, .row = take_row, .end = take_result},
        .keeps_all = keeps_all,
    };
}

const struct row *history_row(const struct history *history, size_t age)
{
    if (history->frames.count == 0 || age > history->shown)
        return NULL;
    return &history->frames.items[history->shown - age]->row;
}

void history_seek(struct history *history, ptrdiff_t steps)
{
    ptrdiff_t last = (ptrdiff_t)history->frames.count - 1;
    history->shown = (size_t)MAX(MIN((ptrdiff_t)history->shown + steps, last), 0);
}

void history_clear(struct history *history)
{
    ARRAY_FOREACH (frame, &history->frames)
        frame_free(*frame);
    array_free(&history->frames);
    history->shown = 0;
}
