/*
 * The frames that the screen can show, of every GPU: the latest of live captures that follow one
 * another, or all of a recording.
 */
#pragma once

#include "gpuprof/top/frame.h"

/* One GPU's track of frames. The same place in two tracks is the same interval. */
struct gpu_history {
    struct gpu gpu;
    ARRAY(struct frame) frames;
    struct losses losses;

    /* Of the capture in hand. */
    bool is_fed;
    struct frame_layout *layout;
    uint64_t rows;
};

struct history {
    struct row_sink sink;
    bool keeps_all;
    ARRAY(struct gpu_history) tracks; /* in order of address */
    size_t chosen;                    /* of them; at first the one that was added first */

    size_t count;   /* of the places that can be shown */
    size_t shown;   /* the place on the screen */
    bool is_held;   /* else each new frame is shown as it comes */
    uint64_t taken; /* intervals ever measured */
    int64_t interval_ns;
    bool is_uneven; /* some track has a shorter interval than that */
    bool has_frame_rate;

    int64_t zero_ns;    /* of the first capture, on the CPU clock */
    uint64_t forgotten; /* intervals between that and the first place */
    uint64_t start;     /* those before the capture in hand */
    uint64_t lead;      /* the most rows that it has given of one GPU */
    bool is_current;    /* whether the last place is from it */
};

void history_init(struct history *history, bool keeps_all);

/* Gives the GPU a track, unless it has one. Any other pointer to a track is then void. */
struct gpu_history *history_add(struct history *history, const struct gpu *gpu);

/* Does nothing when no track has that address. */
void history_choose(struct history *history, const char *address);

static inline const struct gpu_history *history_track(const struct history *history)
{
    return &history->tracks.items[history->chosen];
}

/* The frame `age` steps before the one shown; a zeroed one when there is none. */
const struct frame *track_frame(const struct history *history, const struct gpu_history *track,
                                size_t age);

/* These three are of the chosen GPU's frame that is shown. With none, the row is NULL. */
const struct frame *history_frame(const struct history *history);
const struct row *history_row(const struct history *history);
const struct table *history_table(const struct history *history);

/* When that place ends, from the start of the first capture. */
int64_t history_time_ns(const struct history *history, size_t place);

/* Shows another frame, as far as there are any. */
void history_seek(struct history *history, ptrdiff_t steps);

/* The next rows are of another capture, with the same interval. */
void history_break(struct history *history);

/* Forgets all frames, but not the GPUs. */
void history_clear(struct history *history);

void history_free(struct history *history);
