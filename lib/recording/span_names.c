#include "recording/span_names.h"

#include "recording/span_batch.h"
#include "wire/span.h"

/* With SPAN_NO_NAME it stands for the name of the sender's process. */
struct name_use {
    uint32_t sender;
    span_name name;
};

struct opened_record {
    uint32_t sender, pid;
    bool is_last;
    struct varint_cursor events;
};

static struct opened_record open_record(const uint8_t *data, size_t size)
{
    struct opened_record record = {.events = {.next = data, .end = data + size}};
    record.sender = (uint32_t)varint_take(&record.events);
    record.pid = (uint32_t)varint_take(&record.events);
    record.is_last = varint_take(&record.events) == 0 && !varint_more(&record.events);
    return record;
}

/* NULL when memory runs out. */
static struct sender_names *find_sender(struct span_names *names,
                                        const struct opened_record *record)
{
    ARRAY_FOREACH (sender, &names->senders)
        if (sender->sender == record->sender)
            return sender;
    const struct sender_names added = {.sender = record->sender, .pid = record->pid};
    return array_extend(&names->senders, &added, 1)
               ? &names->senders.items[names->senders.count - 1]
               : NULL;
}

bool span_names_save(struct span_names *names, const uint8_t *data, size_t size,
                     struct error *error)
{
    struct opened_record record = open_record(data, size);
    struct sender_names *sender = find_sender(names, &record);
    if (!sender)
        return fail_no_memory(error);
    if (record.is_last) {
        array_free(&sender->events);
        *sender = names->senders.items[--names->senders.count];
    }
    while (varint_more(&record.events)) {
        const uint8_t *event = record.events.next;
        uint64_t type = varint_take(&record.events);
        varint_take_block(&record.events);
        if ((type == SPAN_EVENT_NAME || type == SPAN_EVENT_PROCESS) &&
            !array_extend(&sender->events, event, (size_t)(record.events.next - event)))
            return fail_no_memory(error);
    }
    return true;
}

static bool add_use(struct key_index *uses, uint32_t sender, uint64_t name)
{
    const struct name_use use = {sender, (span_name)name};
    return key_index_add(uses, &use, sizeof use) != KEY_ABSENT;
}

static bool add_uses_of_field(struct key_index *uses, uint32_t sender, struct varint_cursor *span)
{
    uint64_t tag = varint_take(span);
    if (tag % 2 == 0) {
        uint64_t number = varint_take(span);
        return !span_tag_takes_name(tag) || add_use(uses, sender, number);
    }
    struct varint_cursor block = varint_take_block(span);
    if (tag != SPAN_TAG_ARGUMENT && tag != SPAN_TAG_COUNTER)
        return true;
    uint64_t name = varint_take(&block);
    /* A counter has its unit next, and an argument its format. */
    bool has_second = tag == SPAN_TAG_COUNTER || varint_take(&block) == ARGUMENT_NAME;
    return add_use(uses, sender, name) &&
           (!has_second || add_use(uses, sender, varint_take(&block)));
}

static bool add_uses_of_span(struct key_index *uses, uint32_t sender, struct varint_cursor span)
{
    enum { KIND, NAME, THREAD, START, DURATION, HEAD_NUMBERS };
    uint64_t head[HEAD_NUMBERS];
    for (size_t i = 0; i < LENGTH(head); i++)
        head[i] = varint_take(&span);
    bool had_memory = add_use(uses, sender, head[NAME]);
    while (had_memory && varint_more(&span))
        had_memory = add_uses_of_field(uses, sender, &span);
    return had_memory;
}

bool span_names_find_uses(struct key_index *uses, const uint8_t *data, size_t size,
                          struct error *error)
{
    struct opened_record record = open_record(data, size);
    bool had_memory = record.is_last || add_use(uses, record.sender, SPAN_NO_NAME);
    while (had_memory && varint_more(&record.events)) {
        uint64_t type = varint_take(&record.events);
        struct varint_cursor body = varint_take_block(&record.events);
        had_memory = type != SPAN_EVENT_SPAN || add_uses_of_span(uses, record.sender, body);
    }
    return had_memory || fail_no_memory(error);
}

static bool write_sender(const struct sender_names *sender, const struct key_index *uses,
                         struct record_sink *sink, struct error *error)
{
    struct span_batch batch;
    batch.sender = sender->sender;
    batch.pid = sender->pid;
    batch.size = batch.dropped = 0; /* events dropped back then do not concern what is left */
    struct varint_cursor events = {.next = sender->events.items,
                                   .end = sender->events.items + sender->events.count};
    while (varint_more(&events)) {
        uint8_t type = (uint8_t)varint_take(&events);
        struct varint_cursor body = varint_take_block(&events), number = body;
        const struct name_use use = {sender->sender, type == SPAN_EVENT_NAME
                                                         ? (span_name)varint_take(&number)
                                                         : SPAN_NO_NAME};
        if (key_index_find(uses, &use, sizeof use) != KEY_ABSENT &&
            !span_batch_add(&batch, sink, type, body.next, (uint16_t)varint_bytes_left(&body),
                            error))
            return false;
    }
    return span_batch_flush(&batch, sink, error);
}

bool span_names_write_used(const struct span_names *names, const struct key_index *uses,
                           struct record_sink *sink, struct error *error)
{
    ARRAY_FOREACH (sender, &names->senders)
        if (sender->events.count && !write_sender(sender, uses, sink, error))
            return false;
    return true;
}

void span_names_free(struct span_names *names)
{
    ARRAY_FOREACH (sender, &names->senders)
        array_free(&sender->events);
    array_free(&names->senders);
}
