/*
 * Copying a cached file takes three times as long as decoding it. So two threads each read every
 * other block, and take turns to decode their own while it is still in their core's cache.
 */
#include "recording/input.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

#define SPIN_NS (300 * NS_PER_US)

enum { BLOCK_SIZE = 384 << 10, BLOCK_ALIGNMENT = 4096, SHARED_FILE_SIZE_MIN = 8 * BLOCK_SIZE };

struct pouring {
    int fd;
    struct record_sink *sink;
    struct progress *progress;
    struct error *error;
    uint64_t size; /* 0 for a pipe */
    off_t start;
    uint64_t readers;

    /* Whoever holds the lock on the block whose turn it is may use the sink. */
    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    _Atomic uint64_t turn;
    uint64_t poured;
    bool is_over, has_failed;
};

struct reader {
    struct pouring *pouring;
    uint64_t first_block;
    uint8_t *buffer;
};

static ssize_t read_block(const struct pouring *pouring, uint8_t *buffer, uint64_t block)
{
    if (pouring->readers == 1)
        return TEMP_FAILURE_RETRY(read(pouring->fd, buffer, BLOCK_SIZE));
    return TEMP_FAILURE_RETRY(
        pread(pouring->fd, buffer, BLOCK_SIZE, pouring->start + (off_t)block * BLOCK_SIZE));
}

static void pour_block(struct pouring *pouring, const uint8_t *buffer, ssize_t size, int read_errno)
{
    if (size < 0)
        pouring->has_failed =
            !fail_input(pouring->error, "cannot read it: %s", strerror(read_errno));
    else if (size > 0)
        pouring->has_failed =
            !pouring->sink->write(pouring->sink, buffer, (size_t)size, pouring->error);
    /* After a short block the other reader's would not follow on, were the file still growing. */
    pouring->is_over = pouring->has_failed || size < (pouring->readers == 1 ? 1 : BLOCK_SIZE);
    pouring->poured += (uint64_t)MAX(size, 0);
    if (pouring->progress)
        pouring->progress->tell(pouring->progress,
                                pouring->is_over ? PROGRESS_DONE : pouring->poured, pouring->size);
}

static void *read_in_turns(void *argument)
{
    const struct reader *reader = argument;
    struct pouring *pouring = reader->pouring;
    bool is_over = false;
    for (uint64_t block = reader->first_block; !is_over; block += pouring->readers) {
        ssize_t size = read_block(pouring, reader->buffer, block);
        int read_errno = errno;
        /* The wait is usually shorter than it takes to wake a sleeping core. */
        for (int64_t until_ns = clock_now_ns() + SPIN_NS;
             pouring->turn < block && clock_now_ns() < until_ns;)
            sched_yield();
        pthread_mutex_lock(&pouring->lock);
        while (pouring->turn != block && !pouring->is_over)
            pthread_cond_wait(&pouring->turn_passed, &pouring->lock);
        if (!pouring->is_over)
            pour_block(pouring, reader->buffer, size, read_errno);
        is_over = pouring->is_over;
        pouring->turn++;
        pthread_mutex_unlock(&pouring->lock);
        pthread_cond_signal(&pouring->turn_passed);
    }
    return NULL;
}

bool input_pour(int fd, enum input_threads threads, struct record_sink *sink,
                struct progress *progress, struct error *error)
{
    uint8_t *buffers = aligned_alloc(BLOCK_ALIGNMENT, 2 * (size_t)BLOCK_SIZE);
    if (!buffers)
        return fail_no_memory(error);
    struct pouring pouring = {
        .fd = fd,
        .sink = sink,
        .progress = progress,
        .error = error,
        .start = lseek(fd, 0, SEEK_CUR),
        .readers = 2,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
    };
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        pouring.size = (uint64_t)status.st_size;
    struct reader first = {&pouring, 0, buffers}, second = {&pouring, 1, buffers + BLOCK_SIZE};
    pthread_t helper;
    bool has_helper = threads == INPUT_TWO_THREADS && pouring.size >= SHARED_FILE_SIZE_MIN &&
                      pthread_create(&helper, NULL, read_in_turns, &second) == 0;
    if (!has_helper)
        pouring.readers = 1;
    read_in_turns(&first);
    if (has_helper)
        pthread_join(helper, NULL);
    free(buffers);
    return !pouring.has_failed;
}
