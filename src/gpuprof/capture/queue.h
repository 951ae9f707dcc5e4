/* Carries records from the capture thread to the caller's, in a bounded amount of memory. */
#pragma once

#include <pthread.h>

#include "base/array.h"
#include "recording/writer.h"

typedef ARRAY(uint8_t) byte_list;

/* The writer fills one list while the reader empties the other, so records never wrap. */
struct queue {
    struct record_sink sink; /* waits while the queue is full */
    int ready_fd;            /* readable when queue_take() has news */
    pthread_mutex_t lock;
    pthread_cond_t has_room;
    byte_list filling, emptying;
    size_t held, limit;
    bool closed, abandoned;
};

/* It has no `limit`; set one before a second thread uses it. Free it even after a failure. */
bool queue_init(struct queue *queue, struct error *error);
void queue_free(struct queue *queue);

/* The writer has written its last. */
void queue_close(struct queue *queue);

/* Writes all that is queued to `sink`. `was_last` tells whether the queue was closed behind it. */
bool queue_take(struct queue *queue, struct record_sink *sink, bool *was_last, struct error *error);

/* The reader will take no more: from now on writing fails at once. */
void queue_abandon(struct queue *queue);
