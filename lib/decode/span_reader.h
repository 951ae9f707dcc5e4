/* Decodes RECORD_SPANS. The bytes come from the profiled program, so any of them may be wrong. */
#pragma once

#include "base/error.h"
#include "base/warnings.h"
#include "wire/span.h"
#include "wire/varint.h"

/* One library in one process. Ids and queue numbers hold within it. */
struct span_sender {
    uint32_t number; /* 0, 1, 2, ... in order of first sight */
    uint32_t pid;
    span_name process;
    bool enqueues; /* so far: its calls promise their commands, which can so be missed */
};

struct span_reader;

/* A span with all that is needed to make sense of it. It lasts for the call that it is given to. */
struct decoded_span {
    struct span span; /* its names are the reader's: one text has one number in all senders */
    const struct span_sender *sender;
    const struct span_reader *reader;
    uint64_t ordinal; /* among all spans */
};

/* Whether it is the command of a call for which span_enqueues() held. */
static inline bool span_keeps_promise(const struct decoded_span *decoded)
{
    return span_is_on_device(decoded->span.kind) && decoded->span.id && decoded->sender->enqueues;
}

struct decode_listener;

/*
 * Spans reach the listener in the order in which the program told of them, not of time; but a
 * command's call comes before its span on the device. NULL when memory runs out.
 */
struct span_reader *span_reader_new(struct decode_listener *listener);

/* The data of one record. Events that make no sense are counted and passed over. */
bool span_reader_feed(struct span_reader *reader, const uint8_t *data, size_t size,
                      struct error *error);

/* Clean text that lasts as long as the reader. "(unnamed)" for SPAN_NO_NAME. */
const char *span_reader_text(const struct span_reader *reader, span_name name);

/* Says what is missing, if anything. */
void span_reader_warn(const struct span_reader *reader, struct warnings *warnings);

void span_reader_free(struct span_reader *reader);
