#include "recording/ring.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/unit.h"
#include "recording/span_names.h"

/* The chunks so far of a RECORD_SPANS. */
struct spans_data {
    ARRAY(uint8_t) bytes;
    bool is_whole;
};

struct ring {
    struct record_sink sink;
    enum dialect dialect;
    /* What is never dropped: the header and the warnings. */
    ARRAY(uint8_t) preamble;
    uint8_t *bytes;
    size_t capacity;
    uint64_t oldest, next; /* positions, which only grow */

    /* The last two that were dropped: a report may be a little older than the one before it. */
    struct correlation dropped[2];
    size_t dropped_count;
    size_t dropped_turn; /* the stream of the last, plus one; 0 when none was */
    bool oldest_is_torn; /* it is a later chunk of a long record */
    struct spans_data dropped_spans;
    struct span_names dropped_names;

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

/* Adds the chunk whose payload is at `position`. */
static bool gather_spans(const struct ring *ring, uint64_t position, struct spans_data *data,
                         struct error *error)
{
    struct private_header chunk;
    copy_out(ring, position, &chunk, sizeof chunk);
    size_t gathered = data->is_whole ? 0 : data->bytes.count;
    if (!array_reserve(&data->bytes, gathered + chunk.length + 1))
        return fail_no_memory(error);
    copy_out(ring, position + sizeof chunk, data->bytes.items + gathered, chunk.length);
    data->bytes.count = gathered + chunk.length;
    data->is_whole = !(chunk.flags & PRIVATE_CONTINUES);
    return true;
}

static bool drop_spans(struct ring *ring, uint64_t position, struct error *error)
{
    struct spans_data *data = &ring->dropped_spans;
    return gather_spans(ring, position, data, error) &&
           (!data->is_whole ||
            span_names_save(&ring->dropped_names, data->bytes.items, data->bytes.count, error));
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
    return header.type != RECORD_SPANS || drop_spans(ring, payload, error);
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
        bool kept =
            is_preamble(ring, header)
                ? array_extend(&ring->preamble, record, header.size) || fail_no_memory(error)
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
    *ring = (struct ring){.sink = {take}, .dialect = dialect, .bytes = bytes, .capacity = capacity};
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

/* Of the names that were dropped, those that the spans before `end` still refer to. */
static bool write_names(const struct ring *ring, uint64_t end, struct record_sink *sink,
                        struct error *error)
{
    struct key_index uses = {0};
    struct spans_data data = {0};
    struct record_header header;
    bool is_fine = true;
    for (uint64_t at = ring->oldest; is_fine && at < end; at += header.size) {
        copy_out(ring, at, &header, sizeof header);
        if (header.type == RECORD_SPANS)
            is_fine = gather_spans(ring, at + sizeof header, &data, error) &&
                      (!data.is_whole ||
                       span_names_find_uses(&uses, data.bytes.items, data.bytes.count, error));
    }
    is_fine = is_fine && span_names_write_used(&ring->dropped_names, &uses, sink, error);
    array_free(&data.bytes);
    key_index_free(&uses);
    return is_fine;
}

static bool write_up_to(const struct ring *ring, uint64_t end, struct record_sink *sink,
                        struct error *error)
{
    if (!sink->write(sink, ring->preamble.items, ring->preamble.count, error) ||
        (ring->dropped_names.senders.count && !write_names(ring, end, sink, error)) ||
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
    array_free(&ring->dropped_spans.bytes);
    span_names_free(&ring->dropped_names);
    free(ring);
}
