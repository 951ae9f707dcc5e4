/*
 * Our clock stands still during a suspend, and ignores a time server's steps. A recording notes
 * each time that the wall clock moves against it, so that rows can be dated.
 */
#pragma once

#include "base/array.h"
#include "recording/reader.h"
#include "recording/writer.h"

struct wall_step {
    int64_t ns;       /* from when it holds */
    int64_t shift_ns; /* of the wall clock, against the header's offset */
};

struct wall_watch {
    int64_t offset_ns; /* for the header */
    int64_t shift_ns;  /* as last written */
    int64_t looked_ns;
};

struct wall_watch wall_watch_start(void);

/* Writes a step if there has been one. */
bool wall_watch_look(struct wall_watch *watch, struct record_sink *sink, struct error *error);

/* In the order of time. */
typedef ARRAY(struct wall_step) wall_step_list;

/* False when the record holds no step that can follow those. */
bool wall_step_parse(struct wall_step *step, const struct record *record,
                     const wall_step_list *earlier);

int64_t wall_shift_at(const wall_step_list *steps, int64_t ns);
