/* Reads one ring. The program can write anything into it at any moment, so nothing is believed. */
#pragma once

#include "recording/span_batch.h"
#include "wire/channel.h"

struct ring_reader {
    struct channel_ring *ring;
    size_t capacity;
    uint64_t tail;    /* the ring's own copy is only ever written */
    uint64_t dropped; /* the ring's count when last looked at */
    bool damaged;
    uint32_t sender, pid;
    struct warning unfinished;
};

/* Where the events of all rings go. */
struct ring_output {
    struct record_sink *sink;
    struct warnings warnings; /* written so far */
    uint64_t dropped;
    struct span_batch batch;
};

/* False when `fd` is not a ring, or is one that could shrink and so fault the recorder. */
bool ring_reader_map(struct ring_reader *reader, int fd);

/* With `last`, it also passes over entries that their writers never finished, and counts them. */
bool ring_reader_drain(struct ring_reader *reader, bool last, struct ring_output *output,
                       struct error *error);

void ring_reader_unmap(struct ring_reader *reader);

/* Writes the warning unless one of its code has been written. */
bool ring_output_put(struct ring_output *output, const struct warning *warning,
                     struct error *error);
