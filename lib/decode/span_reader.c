#include "decode/span_reader.h"

#include <inttypes.h>

#include "base/key_index.h"
#include "base/text.h"
#include "decode/listener.h"
#include "recording/span_batch.h"

/* 73 years: sums and differences of a few such times cannot overflow. */
#define TIME_MAX (UINT64_C(1) << 61)

struct span_reader {
    struct decode_listener *listener;
    uint64_t spans, dropped, unknown, malformed, unnamed;
    uint64_t enqueued, executed, untimed_inside, probed, replayed;

    struct key_index texts, sender_keys, name_keys;
    ARRAY(struct span_sender) senders;
    ARRAY(span_name) names; /* for each of name_keys */
    ARRAY(uint64_t) numbers;
    ARRAY(struct span_argument) arguments;
    ARRAY(struct span_counter) counters;
    ARRAY(struct span_stay) stays;
};

/* The event being read. */
struct event {
    struct span_reader *reader;
    struct span_sender *sender;
    struct varint_cursor body;
};

struct name_key {
    uint32_t sender, number;
};

struct span_reader *span_reader_new(struct decode_listener *listener)
{
    struct span_reader *reader = calloc(1, sizeof *reader);
    if (reader)
        reader->listener = listener;
    return reader;
}

const char *span_reader_text(const struct span_reader *reader, span_name name)
{
    return name == SPAN_NO_NAME ? "(unnamed)" : reader->texts.keys.items[name - 1].bytes;
}

/* The rest of the body. SPAN_NO_NAME when memory runs out. */
static span_name intern_text(struct event *event)
{
    char text[SPAN_TEXT_SIZE];
    text_clean(text, sizeof text, (const char *)event->body.next, varint_bytes_left(&event->body));
    return (span_name)(key_index_add(&event->reader->texts, text, strlen(text)) + 1);
}

static bool define_name(struct event *event)
{
    struct span_reader *reader = event->reader;
    struct name_key key = {event->sender->number, (uint32_t)varint_take(&event->body)};
    span_name name = intern_text(event);
    if (!name || !array_reserve(&reader->names, reader->names.count + 1))
        return false;
    size_t index = key_index_add(&reader->name_keys, &key, sizeof key);
    if (index == KEY_ABSENT)
        return false;
    reader->names.items[index] = name;
    reader->names.count = reader->name_keys.keys.count;
    return true;
}

static span_name resolve(const struct event *event, uint64_t number)
{
    struct name_key key = {event->sender->number, (uint32_t)number};
    size_t index = key_index_find(&event->reader->name_keys, &key, sizeof key);
    return index == KEY_ABSENT || !number ? SPAN_NO_NAME : event->reader->names.items[index];
}

static const uint64_t *take_list(struct event *event, struct varint_cursor *block, size_t *length)
{
    struct span_reader *reader = event->reader;
    uint64_t *list = reader->numbers.items + reader->numbers.count;
    for (*length = 0; varint_more(block);)
        list[(*length)++] = varint_take(block);
    reader->numbers.count += *length;
    return list;
}

static void take_argument(struct event *event, struct varint_cursor *block)
{
    struct span_argument argument = {.name = resolve(event, varint_take(block))};
    uint64_t format = varint_take(block);
    if (format >= ARGUMENT_FORMAT_COUNT || block->broken)
        return;
    argument.format = (enum argument_format)format;
    if (format == ARGUMENT_UNSIGNED_LIST || format == ARGUMENT_HEX_LIST) {
        argument.list = take_list(event, block, &argument.length);
    } else if (format == ARGUMENT_TEXT) {
        argument.text = (const char *)block->next;
        argument.length = varint_bytes_left(block);
    } else if (format == ARGUMENT_SIGNED) {
        argument.number = (uint64_t)zigzag_unfold(varint_take(block));
    } else if (format == ARGUMENT_NAME) {
        argument.number = resolve(event, varint_take(block));
    } else if (format != ARGUMENT_NULL) {
        argument.number = varint_take(block);
    }
    event->reader->arguments.items[event->reader->arguments.count++] = argument;
}

static void take_counter(struct event *event, struct varint_cursor *block)
{
    struct span_counter counter = {.name = resolve(event, varint_take(block))};
    counter.unit = resolve(event, varint_take(block));
    uint64_t kind = varint_take(block);
    struct value bits = value_integer(varint_take(block));
    if (kind == VALUE_INTEGER || kind == VALUE_REAL)
        counter.value = kind == VALUE_REAL ? value_real(bits.real) : bits;
    uint64_t missed = varint_take(block), core = varint_take(block);
    counter.missed = (uint32_t)MIN(missed, COVERAGE_FULL);
    counter.has_core = core > 0;
    counter.core = core > 0 ? (uint32_t)(core - 1) : 0;
    if (!block->broken)
        event->reader->counters.items[event->reader->counters.count++] = counter;
}

static void take_stay(struct event *event, struct varint_cursor *block)
{
    struct span_stay stay = {.core = (uint32_t)varint_take(block)};
    stay.running_ns = varint_take(block);
    block->broken |= stay.running_ns == 0;
    if (!block->broken)
        event->reader->stays.items[event->reader->stays.count++] = stay;
}

static void take_block(struct event *event, uint64_t tag, struct span *span)
{
    struct varint_cursor block = varint_take_block(&event->body);
    if (tag == SPAN_TAG_WAITS)
        span->waits = take_list(event, &block, &span->wait_count);
    else if (tag == SPAN_TAG_ARGUMENT)
        take_argument(event, &block);
    else if (tag == SPAN_TAG_COUNTER)
        take_counter(event, &block);
    else if (tag == SPAN_TAG_STAY)
        take_stay(event, &block);
    event->body.broken |= block.broken;
}

static int64_t earlier_time(const struct span *span, uint64_t folded)
{
    return folded < TIME_MAX ? MAX(span->start_ns - zigzag_unfold(folded), 0) : 0;
}

static void take_number(struct event *event, uint64_t tag, struct span *span)
{
    uint64_t number = varint_take(&event->body);
    switch (tag) {
    case SPAN_TAG_ID:
        span->id = number;
        break;
    case SPAN_TAG_QUEUE:
        span->queue = (uint32_t)number;
        break;
    case SPAN_TAG_ADDRESS:
        span->address = resolve(event, number);
        break;
    case SPAN_TAG_DEVICE:
        span->device = resolve(event, number);
        break;
    case SPAN_TAG_ORIGIN:
        span->origin = resolve(event, number);
        break;
    case SPAN_TAG_QUEUED:
        span->queued_ns = earlier_time(span, number);
        break;
    case SPAN_TAG_SUBMITTED:
        span->submitted_ns = earlier_time(span, number);
        break;
    case SPAN_TAG_BYTES:
        span->bytes = number;
        break;
    case SPAN_TAG_PURPOSE:
        span->purpose = number < PURPOSE_COUNT ? (enum call_purpose)number : PURPOSE_NONE;
        break;
    case SPAN_TAG_UNTIMED:
        span->untimed = number;
        break;
    case SPAN_TAG_NO_ERROR:
        span->is_no_error = number;
        break;
    case SPAN_TAG_RESULT:
        span->has_result = true;
        span->result = zigzag_unfold(number);
        break;
    case SPAN_TAG_RESULT_NAME:
        span->result_name = resolve(event, number);
        break;
    default:
        break;
    }
}

/* False for a kind that only a newer gpuprof knows. */
static bool parse_span(struct event *event, struct span *span)
{
    struct varint_cursor *body = &event->body;
    uint64_t kind = varint_take(body), name = varint_take(body), thread = varint_take(body);
    uint64_t start = varint_take(body), duration = varint_take(body);
    body->broken |= start >= TIME_MAX || duration >= TIME_MAX - start;
    event->reader->unknown += kind >= SPAN_KIND_COUNT && !body->broken;
    if (kind >= SPAN_KIND_COUNT || body->broken)
        return false;
    *span = (struct span){.kind = (enum span_kind)kind,
                          .name = resolve(event, name),
                          .thread = (uint32_t)thread,
                          .start_ns = (int64_t)start,
                          .end_ns = (int64_t)(start + duration)};
    while (varint_more(body)) {
        uint64_t tag = varint_take(body);
        if (tag % 2)
            take_block(event, tag, span);
        else
            take_number(event, tag, span);
    }
    span->arguments = event->reader->arguments.items;
    span->argument_count = event->reader->arguments.count;
    span->counters = event->reader->counters.items;
    span->counter_count = event->reader->counters.count;
    span->stays = event->reader->stays.items;
    span->stay_count = event->reader->stays.count;
    return !body->broken;
}

static bool take_span(struct event *event, struct error *error)
{
    /* Every item takes at least a byte, so the lists need not move while they are filled. */
    struct span_reader *reader = event->reader;
    size_t most = varint_bytes_left(&event->body) + 1;
    reader->numbers.count = reader->arguments.count = reader->counters.count = 0;
    reader->stays.count = 0;
    if (!array_reserve(&reader->numbers, most) || !array_reserve(&reader->arguments, most) ||
        !array_reserve(&reader->counters, most) || !array_reserve(&reader->stays, most))
        return fail_no_memory(error);
    struct decoded_span decoded = {.sender = event->sender, .reader = reader};
    const struct span *span = &decoded.span;
    if (!parse_span(event, &decoded.span))
        return true;
    decoded.ordinal = reader->spans++;
    reader->unnamed += span->name == SPAN_NO_NAME;
    reader->enqueued += span_enqueues(span);
    reader->untimed_inside += span->untimed;
    event->sender->enqueues |= span_enqueues(span);
    reader->executed += span_keeps_promise(&decoded);
    reader->replayed += span->kind == SPAN_KERNEL && span->counter_count > 0;
    return !reader->listener->span || reader->listener->span(reader->listener, &decoded, error);
}

static bool take_probe(struct event *event, enum span_event type, struct error *error)
{
    struct span_reader *reader = event->reader;
    reader->probed += type == SPAN_EVENT_PROBE_LAUNCH;
    return !reader->listener->probe ||
           reader->listener->probe(reader->listener, type, &event->body, error);
}

static bool take_event(struct event *event, uint64_t type, struct error *error)
{
    switch (type) {
    case SPAN_EVENT_PROCESS:
        return (event->sender->process = intern_text(event)) || fail_no_memory(error);
    case SPAN_EVENT_NAME:
        return define_name(event) || fail_no_memory(error);
    case SPAN_EVENT_SPAN:
        return take_span(event, error);
    case SPAN_EVENT_PROBE_REQUEST:
    case SPAN_EVENT_PROBE_NOTE:
    case SPAN_EVENT_PROBE_LAUNCH:
        return take_probe(event, (enum span_event)type, error);
    default:
        event->reader->unknown++;
        return true;
    }
}

static struct span_sender *find_sender(struct span_reader *reader, uint64_t key, uint32_t pid)
{
    if (!array_reserve(&reader->senders, reader->senders.count + 1))
        return NULL;
    size_t number = key_index_add(&reader->sender_keys, &key, sizeof key);
    if (number == KEY_ABSENT)
        return NULL;
    if (number == reader->senders.count)
        reader->senders.items[reader->senders.count++] =
            (struct span_sender){.number = (uint32_t)number, .pid = pid};
    return &reader->senders.items[number];
}

bool span_reader_feed(struct span_reader *reader, const uint8_t *data, size_t size,
                      struct error *error)
{
    struct varint_cursor record = {.next = data, .end = data + size};
    uint64_t key = varint_take(&record), pid = varint_take(&record);
    reader->dropped += varint_take(&record);
    struct event event = {.reader = reader, .sender = find_sender(reader, key, (uint32_t)pid)};
    if (!event.sender)
        return fail_no_memory(error);
    while (varint_more(&record)) {
        uint64_t type = varint_take(&record);
        event.body = varint_take_block(&record);
        record.broken |= varint_bytes_left(&event.body) > SPAN_EVENT_SIZE_MAX;
        if (record.broken)
            break;
        if (!take_event(&event, type, error))
            return false;
        reader->malformed += event.body.broken;
    }
    reader->malformed += record.broken;
    return true;
}

static void warn_of_untimed(const struct span_reader *reader, struct warnings *warnings)
{
    struct warning warning = {.id = WARN_UNTIMED_COMMANDS};
    if (!reader->dropped && reader->enqueued > reader->executed)
        text_append(warning.message, sizeof warning.message,
                    "%" PRIu64 " of %" PRIu64 " enqueued commands have no device times and are "
                    "left out: they failed, could not be timed, or the program or the capture "
                    "ended before they did",
                    reader->enqueued - reader->executed, reader->enqueued);
    if (reader->untimed_inside)
        text_append(warning.message, sizeof warning.message,
                    "%s%" PRIu64 " of the kernels and labels within submissions stand where they "
                    "cannot be timed, and are left out",
                    *warning.message ? "; " : "", reader->untimed_inside);
    if (*warning.message)
        warnings_put(warnings, &warning);
}

void span_reader_warn(const struct span_reader *reader, struct warnings *warnings)
{
    if (reader->dropped) {
        struct warning dropped = span_drop_warning(reader->dropped);
        warnings_put(warnings, &dropped);
    }
    warn_of_untimed(reader, warnings);
    if (reader->replayed)
        warnings_add(warnings, WARN_REPLAYED,
                     "kernels were replayed for their counters, so the command and its regions "
                     "took far longer than usual");
    if (reader->probed)
        warnings_add(warnings, WARN_PROBED,
                     "%" PRIu64 " launch%s ran with probes, which add to times and "
                     "counters; --by kernel has the timestamps",
                     reader->probed, reader->probed == 1 ? "" : "es");
    if (reader->unknown)
        warnings_add(warnings, WARN_UNKNOWN_RECORDS,
                     "%" PRIu64 " of the program's events are of kinds that this gpuprof does not "
                     "know, and are left out; the recording is from a newer program, or damaged",
                     reader->unknown);
    if (reader->malformed)
        warnings_add(warnings, WARN_MALFORMED_EVENTS,
                     "%" PRIu64 " of the program's events make no sense and are left out; the file "
                     "is damaged, or the program wrote over them",
                     reader->malformed);
    if (reader->unnamed)
        warnings_add(warnings, WARN_UNNAMED_SPANS,
                     "%" PRIu64
                     " spans have lost their names and are shown as (unnamed); a process "
                     "can use at most 65,536 names",
                     reader->unnamed);
}

void span_reader_free(struct span_reader *reader)
{
    key_index_free(&reader->texts);
    key_index_free(&reader->sender_keys);
    key_index_free(&reader->name_keys);
    array_free(&reader->senders);
    array_free(&reader->names);
    array_free(&reader->numbers);
    array_free(&reader->arguments);
    array_free(&reader->counters);
    array_free(&reader->stays);
    free(reader);
}
