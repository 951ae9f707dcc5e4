/* Decodes RECORD_SPANS. The bytes come from the profiled program, so any of them may be wrong. */
#pragma once

#include "base/error.h"
#include "base/key_index.h"
#include "base/warnings.h"
#include "wire/span.h"
#include "wire/varint.h"

/* Room for the longest text of an event, once it is clean. */
enum { SPAN_TEXT_SIZE = 4200 };

/* One library in one process. Ids and queue numbers hold within it. */
struct span_sender {
    uint32_t number; /* 0, 1, 2, ... in order of first sight */
    uint32_t pid;
    span_name process;
};

struct span_reader;

/* A span with all that is needed to make sense of it. It lasts for the call that it is given to. */
struct decoded_span {
    struct span span; /* its names are the reader's: one text has one number in all senders */
    const struct span_sender *sender;
    const struct span_reader *reader;
};

/*
 * Start with {.take = ..., .context = ...}. Spans come in the order in which the program told of
 * them, not of time; but a command's call comes before its span on the device.
 */
struct span_reader {
    bool (*take)(void *context, const struct decoded_span *decoded, struct error *error);
    /* May be NULL. Gets the events of in-kernel timestamps, and may mark `body` as broken. */
    bool (*take_probe)(void *context, enum span_event type, struct varint_cursor *body,
                       struct error *error);
    void *context;

    uint64_t spans;
    int64_t first_ns, last_ns; /* the earliest start and the latest end */
    uint64_t dropped, unknown, malformed, unnamed;
    uint64_t enqueued, executed, probed, replayed;

    struct key_index texts, sender_keys, name_keys;
    ARRAY(struct span_sender) senders;
    ARRAY(span_name) names; /* for each of name_keys */
    ARRAY(uint64_t) numbers;
    ARRAY(struct span_argument) arguments;
    ARRAY(struct span_counter) counters;
    ARRAY(struct span_stay) stays;
};

/* The data of one record. Events that make no sense are counted and passed over. */
bool span_reader_feed(struct span_reader *reader, const uint8_t *data, size_t size,
                      struct error *error);

/* Clean text that lasts as long as the reader. "(unnamed)" for SPAN_NO_NAME. */
const char *span_reader_text(const struct span_reader *reader, span_name name);

/* Says what is missing, if anything. */
void span_reader_warn(const struct span_reader *reader, struct warnings *warnings);

void span_reader_free(struct span_reader *reader);
