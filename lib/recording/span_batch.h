/* Gathers the events of one sender into RECORD_SPANS records. */
#pragma once

#include "recording/writer.h"
#include "wire/varint.h"

enum { SPAN_BATCH_SIZE = 60 << 10, SPAN_EVENT_SIZE_MAX = UINT16_MAX };

/* Start with `sender` and `pid` set and the two counts zero. */
struct span_batch {
    uint32_t sender; /* one library in one process; names and ids hold within it */
    uint32_t pid;
    uint64_t dropped; /* events lost since the sender's last record */
    size_t size;
    uint8_t bytes[SPAN_BATCH_SIZE + SPAN_EVENT_SIZE_MAX + 5 * VARINT_MAX];
};

/* Copies the event's body, which it reads once. Writes a record when enough has come together. */
bool span_batch_add(struct span_batch *batch, struct record_sink *sink, uint8_t type,
                    const void *body, uint16_t size, struct error *error);

/* Writes a record unless there is nothing to tell. */
bool span_batch_flush(struct span_batch *batch, struct record_sink *sink, struct error *error);

/* Writes a record that tells nothing, which says that the sender has ended. */
bool span_batch_end(struct span_batch *batch, struct record_sink *sink, struct error *error);

/* What both the recorder and a report say about `count` dropped events. */
struct warning span_drop_warning(uint64_t count);
