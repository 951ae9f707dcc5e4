/* When each frame ended and how long it took, and the metrics of any run of them. */
#pragma once

#include "analysis/range.h"
#include "base/array.h"
#include "rows/span_metrics.h"

/* With fewer, the slowest hundredth is less than a frame. */
enum { FRAMES_FOR_A_PERCENT = 100 };

struct logged_frame {
    int64_t end_ns;
    int64_t length_ns; /* 0 when unknown */
};

struct frame_sums {
    uint64_t frames, timed, total_ns, longest_ns;
};

/* A zeroed log is empty. Times are the CPU's. */
struct frame_log {
    bool forgets; /* what was taken, as a watch that may last for days must */
    ARRAY(struct logged_frame) frames;
    size_t taken, sorted; /* of them */
    struct frame_sums forgotten;
    ARRAY(int64_t) lengths; /* room to sort those of a row */
};

/* Passes over a span that is no frame. False when memory runs out. */
bool frame_log_add(struct frame_log *log, const struct span *span);

/* Of those that end in the range. Once some are forgotten, what needs them all is unknown. */
void frame_log_measure(struct frame_log *log, struct range range,
                       struct value values[FRAME_METRIC_COUNT]);

/*
 * The same for windows that follow each other. A frame that came too late for its own goes to the
 * next, unless it ended before the range, whose start is that of the first window.
 */
void frame_log_take(struct frame_log *log, struct range range,
                    struct value values[FRAME_METRIC_COUNT]);

void frame_log_free(struct frame_log *log);
