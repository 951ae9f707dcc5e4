#include "source/program/ring.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "base/array.h"
#include "wire/span.h"

/* More drops than this between two looks can only be a stray write. */
#define PLAUSIBLE_DROPS (UINT64_C(1) << 40)

bool ring_reader_map(struct ring_reader *reader, int fd)
{
    int seals = fcntl(fd, F_GET_SEALS);
    struct stat file;
    struct statfs system;
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(fd, &file) != 0 ||
        fstatfs(fd, &system) != 0 || system.f_type != TMPFS_MAGIC)
        return false;
    size_t capacity = (size_t)file.st_size - RING_OVERHEAD;
    if (capacity < RING_CAPACITY_MIN || capacity > RING_CAPACITY_MAX || !powerof2(capacity))
        return false;
    void *ring = mmap(NULL, capacity + RING_OVERHEAD, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    *reader = (struct ring_reader){.ring = ring, .capacity = capacity};
    return ring != MAP_FAILED;
}

void ring_reader_unmap(struct ring_reader *reader)
{
    munmap(reader->ring, reader->capacity + RING_OVERHEAD);
}

bool ring_output_put(struct ring_output *output, const struct warning *warning, struct error *error)
{
    size_t known = output->warnings.count;
    warnings_put(&output->warnings, warning);
    return output->warnings.count == known ||
           record_write_warning(output->sink, &output->warnings.items[known], error);
}

static bool pass_on(struct ring_output *output, uint8_t type, const void *body, uint16_t size,
                    struct error *error)
{
    if (type != SPAN_EVENT_WARNING)
        return span_batch_add(&output->batch, output->sink, type, body, size, error);
    char text[sizeof(struct warning) + 2] = "";
    memcpy(text, body, MIN(size, sizeof(struct warning)));
    struct warning warning = warning_read(text, text + strlen(text) + 1, SIZE_MAX);
    return ring_output_put(output, &warning, error);
}

static bool read_entries(struct ring_reader *reader, uint64_t head, bool last,
                         struct ring_output *output, struct error *error)
{
    bool in_gap = false;
    while (reader->tail < head) {
        entry_word *entry = entry_at(reader->ring, reader->capacity, reader->tail);
        uint32_t word = atomic_load_explicit(entry, memory_order_acquire);
        uint32_t flags = word & -(uint32_t)ENTRY_CLAIMED;
        uint16_t body_size = (uint16_t)word;
        size_t size = entry_size(body_size);
        bool ready = flags == (ENTRY_CLAIMED | ENTRY_READY);
        reader->damaged = (word && !ready && flags != ENTRY_CLAIMED) || size > head - reader->tail;
        if (reader->damaged || (!ready && !last))
            break;
        if (ready &&
            !pass_on(output, (uint8_t)(word >> ENTRY_TYPE_SHIFT), entry + 1, body_size, error))
            return false;
        /* A writer that died before it stored its word left a run of zeros. */
        output->batch.dropped += !ready && (word || !in_gap);
        output->dropped += !ready && (word || !in_gap);
        in_gap = word == 0;
        memset((void *)entry, 0, size);
        reader->tail += size;
    }
    return true;
}

bool ring_reader_drain(struct ring_reader *reader, bool last, struct ring_output *output,
                       struct error *error)
{
    uint64_t head = atomic_load(&reader->ring->head);
    uint64_t dropped = atomic_load(&reader->ring->dropped) - reader->dropped;
    reader->damaged = head - reader->tail > reader->capacity || dropped > PLAUSIBLE_DROPS;
    if (reader->damaged)
        return true;
    reader->dropped += dropped;
    output->dropped += dropped;
    output->batch.sender = reader->sender;
    output->batch.pid = reader->pid;
    output->batch.dropped = dropped;
    if (!read_entries(reader, head, last, output, error))
        return false;
    atomic_store(&reader->ring->tail, reader->tail);
    return (last ? span_batch_end : span_batch_flush)(&output->batch, output->sink, error);
}
