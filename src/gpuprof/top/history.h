/* The rows that the screen can show: the latest of a live capture, or all of a recording. */
#pragma once

#include "rows/sink.h"

struct history {
    struct row_sink sink;
    bool keeps_all;
    ARRAY(struct row *) frames;
    uint64_t taken; /* frames ever added */
    size_t shown;   /* the frame on the screen */
    bool is_held;   /* else each new frame is shown as it comes */
};

void history_init(struct history *history, bool keeps_all);

/* The frame `age` steps before the one shown; NULL when there is none. */
const struct row *history_row(const struct history *history, size_t age);

/* That of the frames; it has no columns while there are none. */
const struct table *history_table(const struct history *history);

/* Shows another frame, as far as there are any. */
void history_seek(struct history *history, ptrdiff_t steps);

/* Leaves it empty and ready for more. */
void history_clear(struct history *history);
