/* Keeps the latest records of a recording, and all that is needed to make a recording of them. */
#pragma once

#include "base/array.h"
#include "recording/writer.h"

struct ring {
    struct record_sink sink;
    enum dialect dialect;
    /* What is never dropped: the header, the warnings and the names of spans. */
    ARRAY(uint8_t) preamble;
    struct record_sink preamble_sink;
    uint8_t *bytes;
    size_t capacity;
    uint64_t oldest, next; /* positions, which only grow */

    /* The last two that were dropped: a report may be a little older than the one before it. */
    struct correlation dropped[2];
    size_t dropped_count;
    bool oldest_is_torn;          /* it is a later chunk of a long record */
    ARRAY(uint8_t) dropped_spans; /* the chunks so far of the RECORD_SPANS being dropped */

    /* The newest correlation: its time, and the position behind it. */
    int64_t correlated_ns;
    uint64_t correlated_end;
};

/* `capacity` is 64 KiB or more, so that any record fits. It is touched only as it fills. */
bool ring_init(struct ring *ring, size_t capacity, enum dialect dialect, struct error *error);

/* Writes all that it has, once the capture has ended. `sink` must take records cut anywhere. */
bool ring_write_all(const struct ring *ring, struct record_sink *sink, struct error *error);

/* Writes a capture that goes on, up to its newest correlation if any, marked as a snapshot. */
bool ring_write_snapshot(const struct ring *ring, struct record_sink *sink, struct error *error);

void ring_free(struct ring *ring);
