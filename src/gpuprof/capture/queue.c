#include "gpuprof/capture/queue.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* A list that a stall has grown past this gives its memory back. */
enum { KEPT_CAPACITY = 4 << 20 };

static bool put(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    struct queue *queue = CONTAINER_OF(sink, struct queue, sink);
    pthread_mutex_lock(&queue->lock);
    /* An empty queue takes any size, or a record larger than the limit would wait for ever. */
    while (queue->held && queue->held + size > queue->limit && !queue->abandoned)
        pthread_cond_wait(&queue->has_room, &queue->lock);
    bool was_empty = !queue->filling.count;
    bool added = !queue->abandoned && array_extend(&queue->filling, bytes, size);
    queue->held += added ? size : 0;
    pthread_mutex_unlock(&queue->lock);
    if (was_empty)
        eventfd_write(queue->ready_fd, 1);
    return added || fail_no_memory(error);
}

bool queue_init(struct queue *queue, struct error *error)
{
    *queue = (struct queue){
        .sink = {put},
        .ready_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_room = PTHREAD_COND_INITIALIZER,
        .limit = SIZE_MAX,
    };
    return queue->ready_fd >= 0 || fail_measure(error, "cannot make a queue: %s", strerror(errno));
}

void queue_free(struct queue *queue)
{
    if (queue->ready_fd >= 0)
        close(queue->ready_fd);
    array_free(&queue->filling);
    array_free(&queue->emptying);
}

void queue_close(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->closed = true;
    pthread_mutex_unlock(&queue->lock);
    eventfd_write(queue->ready_fd, 1);
}

bool queue_take(struct queue *queue, struct record_sink *sink, bool *was_last, struct error *error)
{
    eventfd_read(queue->ready_fd, &(eventfd_t){0});
    pthread_mutex_lock(&queue->lock);
    byte_list taken = queue->filling;
    queue->filling = queue->emptying;
    *was_last = queue->closed;
    pthread_mutex_unlock(&queue->lock);

    bool written = !taken.count || sink->write(sink, taken.items, taken.count, error);

    pthread_mutex_lock(&queue->lock);
    queue->held -= taken.count;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->has_room);
    taken.count = 0;
    if (taken.capacity > KEPT_CAPACITY)
        array_free(&taken);
    queue->emptying = taken;
    return written;
}

void queue_abandon(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->abandoned = true;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->has_room);
}
