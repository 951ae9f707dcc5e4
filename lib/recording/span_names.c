#include "recording/span_names.h"

#include "recording/span_batch.h"
#include "wire/span.h"

bool span_names_rewrite(const uint8_t *data, size_t size, struct record_sink *sink,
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
