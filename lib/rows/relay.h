/* Hands rows on in batches, on another thread, so that one core formats while another decodes. */
#pragma once

#include <pthread.h>

#include "rows/sink.h"

struct row_batch {
    struct row_sink *target;
    struct result result; /* as it was when the batch was sent */
    ARRAY(struct row) rows;
    ARRAY(struct value) values;
    bool has_failed;
    struct error error;
};

struct row_relay {
    struct row_sink sink;
    struct row_batch batches[2];
    size_t filling; /* the other batch is the thread's */
    bool has_thread;
    pthread_t thread;
};

/* For rows that point to nothing but their values, and a target that wants nothing more. */
struct row_sink *row_relay_sink(struct row_relay *relay, struct row_sink *target);

/* Waits for the thread. Harmless on a zeroed relay. */
void row_relay_free(struct row_relay *relay);
