/*
 * Copying a cached file takes three times as long as decoding it. So two threads each read every
 * other block, and take turns to decode their own while it is still in their core's cache.
 */
#include "recording/input.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

#define FORGIVEN_WAIT_NS (5 * NS_PER_MS)

enum { BLOCK_SIZE = 384 << 10, BLOCK_ALIGNMENT = 4096, SHARED_FILE_SIZE_MIN = 8 * BLOCK_SIZE };

struct pouring {
    int fd;
    struct record_sink *sink;
    struct progress *progress;
    struct error *error;
    uint64_t size; /* 0 for a pipe */
    off_t start;
    bool reads_at_offsets;

    /* Whoever holds the lock on the block whose turn it is may use the sink. */
    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    uint64_t turn, readers, poured;
    bool is_over, has_failed;
};

struct reader {
    struct pouring *pouring;
    uint64_t block;
    uint8_t *buffer;
    int64_t reading_ns, waiting_ns;

    ssize_t size; /* of the block that it holds */
    int read_errno;
};

static void read_block(struct reader *reader)
{
    const struct pouring *pouring = reader->pouring;
    off_t offset = pouring->start + (off_t)reader->block * BLOCK_SIZE;
    reader->reading_ns -= clock_now_ns();
    reader->size = TEMP_FAILURE_RETRY(pouring->reads_at_offsets
                                          ? pread(pouring->fd, reader->buffer, BLOCK_SIZE, offset)
                                          : read(pouring->fd, reader->buffer, BLOCK_SIZE));
    reader->read_errno = errno;
    reader->reading_ns += clock_now_ns();
}

static void pour_block(struct pouring *pouring, const struct reader *reader)
{
    ssize_t size = reader->size;
    if (size < 0)
        pouring->has_failed =
            !fail_input(pouring->error, "cannot read it: %s", strerror(reader->read_errno));
    else if (size > 0)
        pouring->has_failed =
            !pouring->sink->write(pouring->sink, reader->buffer, (size_t)size, pouring->error);
    /* After a short block the next would not follow on, were the file still growing. */
    pouring->is_over = pouring->has_failed || size < (pouring->reads_at_offsets ? BLOCK_SIZE : 1);
    pouring->poured += (uint64_t)MAX(size, 0);
    if (pouring->progress)
        pouring->progress->tell(pouring->progress,
                                pouring->is_over ? PROGRESS_DONE : pouring->poured, pouring->size);
}

/* Takes the lock. False when the file has ended, or the other reader goes on alone. */
static bool await_turn(struct reader *reader, uint64_t readers)
{
    struct pouring *pouring = reader->pouring;
    int64_t start_ns = clock_now_ns();
    pthread_mutex_lock(&pouring->lock);
    while (pouring->turn < reader->block && !pouring->is_over)
        pthread_cond_wait(&pouring->turn_passed, &pouring->lock);
    reader->waiting_ns += clock_now_ns() - start_ns;
    return !pouring->is_over && pouring->readers == readers;
}

static void *read_in_turns(void *argument)
{
    struct reader *reader = argument;
    struct pouring *pouring = reader->pouring;
    uint64_t readers = pouring->reads_at_offsets ? 2 : 1;
    for (bool goes_on = true; goes_on; reader->block += readers) {
        read_block(reader);
        goes_on = await_turn(reader, readers);
        if (goes_on) {
            pour_block(pouring, reader);
            goes_on = !pouring->is_over;
            pouring->turn++;
            /* With a slow sink or a busy machine, waiting costs more than it saves. */
            if (reader->waiting_ns > reader->reading_ns + FORGIVEN_WAIT_NS)
                readers = pouring->readers = 1;
        }
        pthread_mutex_unlock(&pouring->lock);
        pthread_cond_signal(&pouring->turn_passed);
    }
    return NULL;
}

bool input_pour(int fd, struct record_sink *sink, struct progress *progress, struct error *error)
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
        .reads_at_offsets = true,
        .readers = 2,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
    };
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        pouring.size = (uint64_t)status.st_size;
    struct reader first = {.pouring = &pouring, .buffer = buffers};
    struct reader second = {.pouring = &pouring, .block = 1, .buffer = buffers + BLOCK_SIZE};
    pthread_t helper;
    bool has_helper = pouring.size >= SHARED_FILE_SIZE_MIN &&
                      pthread_create(&helper, NULL, read_in_turns, &second) == 0;
    if (!has_helper) {
        pouring.reads_at_offsets = false;
        pouring.readers = 1;
    }
    read_in_turns(&first);
    if (has_helper)
        pthread_join(helper, NULL);
    free(buffers);
    return !pouring.has_failed;
}
