/* Keeps the latest records of a recording, and all that is needed to make a recording of them. */
#pragma once

#include "recording/writer.h"

struct ring;

/* `capacity` is 64 KiB or more, so that any record fits. It is touched only as it fills. */
struct ring *ring_new(size_t capacity, enum dialect dialect, struct error *error);

/* Takes whole records. */
struct record_sink *ring_sink(struct ring *ring);

struct ring_level {
    uint64_t taken, dropped; /* bytes */
    int64_t correlated_ns;   /* the time of the newest correlation; 0 when there is none */
};

struct ring_level ring_level(const struct ring *ring);

/* Writes all that it has, once the capture has ended. `sink` must take records cut anywhere. */
bool ring_write_all(const struct ring *ring, struct record_sink *sink, struct error *error);

/* Writes a capture that goes on, up to its newest correlation if any, marked as a snapshot. */
bool ring_write_snapshot(const struct ring *ring, struct record_sink *sink, struct error *error);

void ring_free(struct ring *ring);
