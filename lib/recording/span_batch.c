#include "recording/span_batch.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The events start this far in, so that the record's head can be put before them. */
enum { HEAD_ROOM = 3 * VARINT_MAX };

bool span_batch_add(struct span_batch *batch, struct record_sink *sink, uint8_t type,
                    const void *body, uint16_t size, struct error *error)
{
    uint8_t *events = batch->bytes + HEAD_ROOM;
    uint8_t *end = mempcpy(varint_put(varint_put(events + batch->size, type), size), body, size);
    batch->size = (size_t)(end - events);
    return batch->size < SPAN_BATCH_SIZE || span_batch_flush(batch, sink, error);
}

static bool write_record(struct span_batch *batch, struct record_sink *sink, struct error *error)
{
    uint8_t head[HEAD_ROOM];
    uint8_t *end = varint_put(varint_put(head, batch->sender), batch->pid);
    size_t head_size = (size_t)(varint_put(end, batch->dropped) - head);
    const uint8_t *record = memcpy(batch->bytes + HEAD_ROOM - head_size, head, head_size);
    size_t size = head_size + batch->size;
    batch->size = batch->dropped = 0;
    return record_write_private(sink, RECORD_SPANS, record, size, error);
}

bool span_batch_flush(struct span_batch *batch, struct record_sink *sink, struct error *error)
{
    return (batch->size == 0 && batch->dropped == 0) || write_record(batch, sink, error);
}

bool span_batch_end(struct span_batch *batch, struct record_sink *sink, struct error *error)
{
    return span_batch_flush(batch, sink, error) && write_record(batch, sink, error);
}

struct warning span_drop_warning(uint64_t count)
{
    struct warning warning = {.id = WARN_DROPPED_EVENTS};
    snprintf(warning.message, sizeof warning.message,
             "%" PRIu64 " of the program's events were dropped, so counts and totals are too low; "
             "leave gpuprof a free core and a faster disk",
             count);
    return warning;
}
