#include "gpuprof/top/history.h"

#include "base/clock.h"

/* Enough for the widest graph; more while paused, so that the frame shown stays; all of a file. */
enum { FRAMES_BEHIND = 300, FRAMES_WHILE_HELD = 3600, FRAMES_OF_A_FILE = 50000 };

/* Into which a replay is divided when no interval is given. */
enum { REPLAY_FRAMES = 240 };

/* For so long a GPU whose rows come late holds back those of the others. */
#define PATIENCE_NS (2 * NS_PER_S)

struct gpu_history *history_add(struct history *history, const struct gpu *gpu)
{
    size_t place = 0, count = history->tracks.count;
    while (place < count && strcmp(history->tracks.items[place].gpu.address, gpu->address) < 0)
        place++;
    if (place < count && strcmp(history->tracks.items[place].gpu.address, gpu->address) == 0)
        return &history->tracks.items[place];
    if (!array_append(&history->tracks))
        return NULL;
    struct gpu_history *track = &history->tracks.items[place];
    memmove(track + 1, track, (count - place) * sizeof *track);
    *track = (struct gpu_history){.gpu = *gpu};
    history->chosen += count && place <= history->chosen;
    return track;
}

void history_choose(struct history *history, const char *address)
{
    ARRAY_FOREACH (track, &history->tracks)
        if (strcmp(track->gpu.address, address) == 0)
            history->chosen = (size_t)(track - history->tracks.items);
}

static void forget_old_frames(struct history *history)
{
    size_t most = MAX(FRAMES_WHILE_HELD / history->tracks.count, (size_t)2 * FRAMES_BEHIND);
    while (history->shown > FRAMES_BEHIND || history->count > most) {
        ARRAY_FOREACH (track, &history->tracks) {
            if (track->frames.count == 0)
                continue;
            frame_free(track->frames.items);
            array_drop_first(&track->frames, 1);
        }
        history->count--;
        history->forgotten++;
        history->shown -= history->shown > 0;
    }
}

/* A place is shown once all GPUs have it, so that their lines are of the same time. */
static void reveal_frames(struct history *history)
{
    uint64_t rows = history->lead;
    uint64_t patience = history->keeps_all ? 0 : (uint64_t)(PATIENCE_NS / history->interval_ns) + 1;
    ARRAY_FOREACH (track, &history->tracks)
        if (track->is_fed)
            rows = MIN(rows, MAX(track->rows + patience, history->lead) - patience);
    if (rows == 0)
        return;
    history->is_current = true;
    history->count = history->start + rows - history->forgotten;
    if (history->keeps_all)
        return;
    if (!history->is_held)
        history->shown = history->count - 1;
    forget_old_frames(history);
}

/* The time between two captures stays empty, so that a graph's times hold. */
static void place_capture(struct history *history, int64_t zero_ns)
{
    if (history->start == 0)
        history->zero_ns = zero_ns;
    else
        history->start =
            MAX(history->start, (uint64_t)((zero_ns - history->zero_ns + history->interval_ns / 2) /
                                           history->interval_ns));
}

static bool add_frame(struct history *history, struct gpu_history *track,
                      const struct result *result, const struct row *row)
{
    uint64_t number = history->start + track->rows++;
    if (number < history->forgotten)
        return true;
    if (!track->layout && !(track->layout = frame_layout_new(result, row->table)))
        return false;
    while (track->frames.count <= number - history->forgotten)
        if (!array_append(&track->frames))
            return false;
    struct frame *frame = &track->frames.items[track->frames.count - 1];
    if (!frame_make(frame, track->layout, result, row))
        return false;
    frame->row->start_ns += (int64_t)history->start * history->interval_ns;
    frame->row->end_ns += (int64_t)history->start * history->interval_ns;
    losses_add(&track->losses, row->losses);
    return true;
}

static bool take_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct history *history = CONTAINER_OF(sink, struct history, sink);
    if (result->timeline && row->table != result->timeline)
        return true;
    history->is_uneven |= history->lead && row->table->interval_ns != history->interval_ns;
    history->interval_ns = MAX(history->interval_ns, row->table->interval_ns);
    if (history->lead == 0)
        place_capture(history, result->zero_ns);
    struct gpu_history *track = history_add(history, &result->gpu);
    if (track && track->frames.count == FRAMES_OF_A_FILE)
        return fail_input(error, "that makes more than %d frames; choose a longer --interval",
                          FRAMES_OF_A_FILE);
    if (!track || !add_frame(history, track, result, row))
        return fail_no_memory(error);
    history->taken += track->rows > history->lead;
    history->lead = MAX(history->lead, track->rows);
    reveal_frames(history);
    return true;
}

static bool begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct history *history = CONTAINER_OF(sink, struct history, sink);
    history->has_frame_rate |= table_find(result->table, "Fps") >= 0;
    struct gpu_history *track = history_add(history, &result->gpu);
    if (!track)
        return fail_no_memory(error);
    track->gpu = result->gpu;
    track->is_fed = true;
    return true;
}

void history_init(struct history *history, bool keeps_all)
{
    *history = (struct history){
        .sink = {.begin = begin, .row = take_row, .wants.windows = REPLAY_FRAMES},
        .keeps_all = keeps_all,
    };
}

static const struct frame *frame_at(const struct gpu_history *track, size_t place)
{
    static const struct frame none = {.power_note = ""};
    bool is_there = place < track->frames.count && track->frames.items[place].row;
    return is_there ? &track->frames.items[place] : &none;
}

const struct frame *track_frame(const struct history *history, const struct gpu_history *track,
                                size_t age)
{
    return frame_at(track,
                    history->count && age <= history->shown ? history->shown - age : SIZE_MAX);
}

const struct frame *history_frame(const struct history *history)
{
    return track_frame(history, history_track(history), 0);
}

const struct row *history_row(const struct history *history)
{
    return history_frame(history)->row;
}

const struct table *history_table(const struct history *history)
{
    static const struct table empty;
    return history_row(history) ? history_row(history)->table : &empty;
}

int64_t history_time_ns(const struct history *history, size_t place)
{
    if (place >= history->count)
        return 0;
    const struct row *row = frame_at(history_track(history), place)->row;
    return row ? row->end_ns : (int64_t)(history->forgotten + place + 1) * history->interval_ns;
}

void history_seek(struct history *history, ptrdiff_t steps)
{
    ptrdiff_t last = (ptrdiff_t)history->count - 1;
    history->shown = (size_t)MAX(MIN((ptrdiff_t)history->shown + steps, last), 0);
}

void history_break(struct history *history)
{
    ARRAY_FOREACH (track, &history->tracks) {
        frame_layout_release(track->layout);
        track->layout = NULL;
        track->is_fed = false;
        track->rows = 0;
    }
    history->start += history->lead;
    history->lead = 0;
    history->is_current = false;
}

void history_clear(struct history *history)
{
    history_break(history);
    ARRAY_FOREACH (track, &history->tracks) {
        ARRAY_FOREACH (frame, &track->frames)
            frame_free(frame);
        array_free(&track->frames);
        track->losses = (struct losses){0};
    }
    history->count = history->shown = history->start = history->forgotten = 0;
    history->interval_ns = 0;
    history->is_uneven = false;
}

void history_free(struct history *history)
{
    history_clear(history);
    array_free(&history->tracks);
}
