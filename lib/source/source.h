/* Anything that produces records while a capture runs. Embed it in the real thing. */
#pragma once

#include "recording/writer.h"

#define NEVER_DUE INT64_MAX

struct source;

struct source_ops {
    /*
     * Begins measuring, after the header is written. Sources start in turn, and the counter source,
     * which is first, returns only once it has written a sample: that is time zero.
     */
    bool (*start)(struct source *source, struct record_sink *sink, struct error *error);
    /* Writes what is ready, without waiting. Runs when `fd` is readable or `due_ns` has come. */
    bool (*drain)(struct source *source, struct record_sink *sink, struct error *error);
    /* Stops measuring and writes the tail. */
    bool (*finish)(struct source *source, struct record_sink *sink, struct error *error);
    /* Frees it, whether or not it was started. */
    void (*close)(struct source *source);

    /*
     * Counter sources of one GPU take turns; other sources leave these NULL. rest() writes all that
     * was counted and frees the hardware. A resting source is never due, and has nothing to start,
     * drain or finish. resume() takes the hardware, and returns once it has written a correlation
     * and a sample. Neither writes a loss for the time between: the caller marks the turn.
     */
    bool (*rest)(struct source *source, struct record_sink *sink, struct error *error);
    bool (*resume)(struct source *source, struct record_sink *sink, struct error *error);
};

struct source {
    const struct source_ops *ops;
    int fd;         /* -1: none */
    int64_t due_ns; /* the source moves it on as it drains */
};
