#include "recording/ring.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/unit.h"
#include "recording/span_batch.h"
#include "wire/span.h"

struct ring {
    struct record_sink sink;
    enum dialect dialect;
    /* What is never dropped: the header, the warnings and the names of spans. */
    ARRAY(uint8_t) preamble;
    struct record_sink preamble_sink;
    uint8_t *bytes;
    size_t capacity;
    uint64_t oldest, next; /* positions, which only grow */

    /* The last two that were dropped: a report may be a little older than the one before it. */
    struct correlation dropped[2];
    size_t dropped_count;
    size_t dropped_turn;          /* the stream of the last, plus one; 0 when none was */
    bool oldest_is_torn;          /* it is a later chunk of a long record */
    ARRAY(uint8_t) dropped_spans; /* the chunks so far of the RECORD_SPANS being dropped */

    /* The newest correlation: its time, and the position behind it. */
    int64_t correlated_ns;
    uint64_t correlated_end;
};

static const enum record_type preamble_types[] = {
    RECORD_IGT_VERSION, RECORD_IGT_DEVICE, RECORD_IGT_TOPOLOGY, RECORD_HEADER,
    RECORD_METRIC_SET,  RECORD_WARNING,    RECORD_LAYOUT,       RECORD_WALL_STEP,
};

static bool is_type(const struct ring *ring, struct record_header header, enum record_type type)
{
    return header.type == record_wire_type(type, ring->dialect);
}

static bool is_preamble(const struct ring *ring, struct record_header header)
{
    for (size_t i = 0; header.type != RECORD_SAMPLE && i < LENGTH(preamble_types); i++)
        if (is_type(ring, header, preamble_types[i]))
            return true;
    return false;
}

/* How many of `size` bytes from `position` lie before the ring wraps. */
static size_t before_wrap(const struct ring *ring, uint64_t position, size_t size)
{
    return MIN(size, ring->capacity - position % ring->capacity);
}

static void copy_out(const struct ring *ring, uint64_t position, void *target, size_t size)
{
    size_t first = before_wrap(ring, position, size);
    memcpy(mempcpy(target, ring->bytes + position % ring->capacity, first), ring->bytes,
           size - first);
}

static bool add_to_preamble(struct record_sink *sink, const void *bytes, size_t size,
                            struct error *error)
{
    struct ring *ring = CONTAINER_OF(sink, struct ring, preamble_sink);
    return array_extend(&ring->preamble, bytes, size) || fail_no_memory(error);
}

/*
 * A span's name is spelled out once and then given by number, so it must not be dropped. This
 * writes the data of a RECORD_SPANS again with its names alone; nothing if it has none.
 */
static bool rewrite_names(const uint8_t *data, size_t size, struct record_sink *sink,
                          struct error *error)
{
    struct varint_cursor events = {.next = data, .end = data + size};
    struct span_batch names;
    names.sender = (uint32_t)varint_take(&events);
    names.pid = (uint32_t)varint_take(&events);
    names.size = names.dropped = 0;
    varint_take(&events); /* events dropped back then do not concern what is left */
    while (varint_more(&events)) {
        uint64_t type = varint_take(&events);
        struct varint_cursor body = varint_take_block(&events);
        if ((type == SPAN_EVENT_NAME || type == SPAN_EVENT_PROCESS) &&
            !span_batch_add(&names, sink, (uint8_t)type, body.next,
                            (uint16_t)varint_bytes_left(&body), error))
            return false;
    }
    return span_batch_flush(&names, sink, error);
}

static bool save_span_names(struct ring *ring, struct private_header chunk, uint64_t position,
                            struct error *error)
{
    size_t size = ring->dropped_spans.count + chunk.length;
    if (!array_reserve(&ring->dropped_spans, size + 1))
        return fail_no_memory(error);
    copy_out(ring, position, ring->dropped_spans.items + ring->dropped_spans.count, chunk.length);
    bool continues = chunk.flags & PRIVATE_CONTINUES;
    ring->dropped_spans.count = continues ? size : 0;
    return continues || rewrite_names(ring->dropped_spans.items, size, &ring->preamble_sink, error);
}

static bool drop_oldest(struct ring *ring, struct error *error)
{
    struct record_header header;
    struct private_header chunk = {0};
    copy_out(ring, ring->oldest, &header, sizeof header);
    uint64_t payload = ring->oldest + sizeof header;
    if (is_type(ring, header, RECORD_CORRELATION)) {
        ring->dropped[0] = ring->dropped[1];
        copy_out(ring, payload, &ring->dropped[1], sizeof *ring->dropped);
        ring->dropped_count = MIN(ring->dropped_count + 1, LENGTH(ring->dropped));
    } else if (header.type >= RECORD_PRIVATE) {
        copy_out(ring, payload, &chunk, sizeof chunk);
    }
    if (header.type == RECORD_TURN)
        ring->dropped_turn = chunk.stream + 1U;
    ring->oldest_is_torn = chunk.flags & PRIVATE_CONTINUES;
    ring->oldest += header.size;
    return header.type != RECORD_SPANS ||
           save_span_names(ring, chunk, payload + sizeof chunk, error);
}

static bool keep(struct ring *ring, struct record_header header, const uint8_t *record,
                 struct error *error)
{
    while (ring->next + header.size - ring->oldest > ring->capacity)
        if (!drop_oldest(ring, error))
            return false;
    size_t first = before_wrap(ring, ring->next, header.size);
    memcpy(ring->bytes + ring->next % ring->capacity, record, first);
    memcpy(ring->bytes, record + first, header.size - first);
    ring->next += header.size;
    if (is_type(ring, header, RECORD_CORRELATION)) {
        struct correlation correlation;
        memcpy(&correlation, record + sizeof header, sizeof correlation);
        ring->correlated_ns = correlation.cpu_ns;
        ring->correlated_end = ring->next;
    }
    return true;
}

static bool take(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    struct ring *ring = CONTAINER_OF(sink, struct ring, sink);
    struct record_header header;
    for (size_t done = 0; done < size; done += header.size) {
        const uint8_t *record = (const uint8_t *)bytes + done;
        memcpy(&header, record, sizeof header);
        bool kept = is_preamble(ring, header)
                        ? add_to_preamble(&ring->preamble_sink, record, header.size, error)
                        : keep(ring, header, record, error);
        if (!kept)
            return false;
    }
    while (ring->oldest_is_torn)
        if (!drop_oldest(ring, error))
            return false;
    return true;
}

struct ring *ring_new(size_t capacity, enum dialect dialect, struct error *error)
{
    struct ring *ring = malloc(sizeof *ring);
    uint8_t *bytes = ring ? malloc(capacity) : NULL;
    if (!bytes) {
        free(ring);
        error_set(error, ERROR_MEASURE, "there is no memory for a ring of %s; give less",
                  quantity_size(capacity).text);
        return NULL;
    }
    *ring = (struct ring){.sink = {take},
                          .preamble_sink = {add_to_preamble},
                          .dialect = dialect,
                          .bytes = bytes,
                          .capacity = capacity};
    return ring;
}

struct record_sink *ring_sink(struct ring *ring)
{
    return &ring->sink;
}

struct ring_level ring_level(const struct ring *ring)
{
    return (struct ring_level){ring->next, ring->oldest, ring->correlated_ns};
}

static bool write_up_to(const struct ring *ring, uint64_t end, struct record_sink *sink,
                        struct error *error)
{
    if (!sink->write(sink, ring->preamble.items, ring->preamble.count, error) ||
        (ring->dropped_turn && !record_write_turn(sink, ring->dropped_turn - 1, error)))
        return false;
    for (size_t i = LENGTH(ring->dropped) - ring->dropped_count; i < LENGTH(ring->dropped); i++)
        if (!record_write_correlation(sink, ring->dialect, ring->dropped[i], error))
            return false;
    size_t size = end - ring->oldest, first = before_wrap(ring, ring->oldest, size);
    return sink->write(sink, ring->bytes + ring->oldest % ring->capacity, first, error) &&
           sink->write(sink, ring->bytes, size - first, error);
}

bool ring_write_all(const struct ring *ring, struct record_sink *sink, struct error *error)
{
    return write_up_to(ring, ring->next, sink, error);
}

bool ring_write_snapshot(const struct ring *ring, struct record_sink *sink, struct error *error)
{
    static const struct warning snapshot = {
        .id = WARN_SNAPSHOT,
        .message =
            "this is a snapshot of a capture that went on, so the figures cover only a part of it"};
    bool correlated = ring->correlated_end > ring->oldest;
    return write_up_to(ring, correlated ? ring->correlated_end : ring->next, sink, error) &&
           record_write_warning(sink, &snapshot, error) &&
           record_write_end(sink, correlated ? ring->correlated_ns : clock_now_ns(), error);
}

void ring_free(struct ring *ring)
{
    if (!ring)
        return;
    free(ring->bytes);
    array_free(&ring->preamble);
    array_free(&ring->dropped_spans);
    free(ring);
}
