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
};

struct source {
    const struct source_ops *ops;
    int fd;         /* -1: none */
    int64_t due_ns; /* the source moves it on as it drains */
};
