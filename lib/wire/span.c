#include "wire/span.h"

#include <string.h>

#include "wire/varint.h"

/* Counts of numbers, tags and lengths included. */
enum { SPAN_NUMBERS = 35, ARGUMENT_NUMBERS = 5, COUNTER_NUMBERS = 8, STAY_NUMBERS = 4 };

static bool is_list(enum argument_format format)
{
    return format == ARGUMENT_UNSIGNED_LIST || format == ARGUMENT_HEX_LIST;
}

size_t span_size_bound(const struct span *span)
{
    size_t numbers = SPAN_NUMBERS + span->wait_count + span->counter_count * COUNTER_NUMBERS +
                     span->stay_count * STAY_NUMBERS;
    size_t text = 0;
    for (size_t i = 0; i < span->argument_count; i++) {
        const struct span_argument *argument = &span->arguments[i];
        numbers += ARGUMENT_NUMBERS + (is_list(argument->format) ? argument->length : 0);
        text += argument->format == ARGUMENT_TEXT ? argument->length : 0;
    }
    return numbers * VARINT_MAX + text;
}

static uint8_t *put_field(uint8_t *bytes, enum span_tag tag, uint64_t number)
{
    *bytes++ = (uint8_t)tag;
    return varint_put(bytes, number);
}

static uint8_t *put_unless_zero(uint8_t *bytes, enum span_tag tag, uint64_t number)
{
    return number ? put_field(bytes, tag, number) : bytes;
}

static uint8_t *put_list(uint8_t *bytes, const uint64_t *list, size_t length)
{
    for (size_t i = 0; i < length; i++)
        bytes = varint_put(bytes, list[i]);
    return bytes;
}

/* Leaves one byte for the length, which is nearly always enough. Returns where the body goes. */
static uint8_t *open_block(uint8_t *bytes, enum span_tag tag)
{
    return put_field(bytes, tag, 0);
}

static uint8_t *close_block(uint8_t *body, uint8_t *end)
{
    size_t size = (size_t)(end - body);
    if (size < 0x80) {
        body[-1] = (uint8_t)size;
        return end;
    }
    uint8_t length[VARINT_MAX];
    size_t extra = (size_t)(varint_put(length, size) - length) - 1;
    memmove(body + extra, body, size);
    memcpy(body - 1, length, extra + 1);
    return end + extra;
}

static uint8_t *put_argument(uint8_t *bytes, const struct span_argument *argument)
{
    uint8_t *body = open_block(bytes, SPAN_TAG_ARGUMENT);
    bytes = varint_put(varint_put(body, argument->name), argument->format);
    if (is_list(argument->format))
        bytes = put_list(bytes, argument->list, argument->length);
    else if (argument->format == ARGUMENT_TEXT)
        bytes = mempcpy(bytes, argument->text, argument->length);
    else if (argument->format == ARGUMENT_SIGNED)
        bytes = varint_put(bytes, zigzag_fold((int64_t)argument->number));
    else if (argument->format != ARGUMENT_NULL)
        bytes = varint_put(bytes, argument->number);
    return close_block(body, bytes);
}

static uint8_t *put_counter(uint8_t *bytes, const struct span_counter *counter)
{
    const uint64_t numbers[] = {
        counter->name,       counter->unit,
        counter->value.kind, value_known(counter->value) ? counter->value.integer : 0,
        counter->missed,     counter->has_core ? counter->core + UINT64_C(1) : 0,
    };
    uint8_t *body = open_block(bytes, SPAN_TAG_COUNTER);
    return close_block(body, put_list(body, numbers, sizeof numbers / sizeof *numbers));
}

static uint8_t *put_stay(uint8_t *bytes, const struct span_stay *stay)
{
    uint8_t *body = open_block(bytes, SPAN_TAG_STAY);
    return close_block(body, varint_put(varint_put(body, stay->core), stay->running_ns));
}

static uint8_t *put_earlier(uint8_t *bytes, enum span_tag tag, int64_t ns, int64_t start_ns)
{
    return ns ? put_field(bytes, tag, zigzag_fold(start_ns - ns)) : bytes;
}

size_t span_encode(const struct span *span, uint8_t *bytes)
{
    uint8_t *end = varint_put(bytes, span->kind);
    end = varint_put(end, span->name);
    end = varint_put(end, span->thread);
    end = varint_put(end, (uint64_t)span->start_ns);
    end = varint_put(end, (uint64_t)(span->end_ns - span->start_ns));
    end = put_unless_zero(end, SPAN_TAG_ID, span->id);
    end = put_unless_zero(end, SPAN_TAG_QUEUE, span->queue);
    end = put_unless_zero(end, SPAN_TAG_DEVICE, span->device);
    end = put_unless_zero(end, SPAN_TAG_ADDRESS, span->address);
    end = put_unless_zero(end, SPAN_TAG_ORIGIN, span->origin);
    end = put_earlier(end, SPAN_TAG_QUEUED, span->queued_ns, span->start_ns);
    end = put_earlier(end, SPAN_TAG_SUBMITTED, span->submitted_ns, span->start_ns);
    end = put_unless_zero(end, SPAN_TAG_BYTES, span->bytes);
    end = put_unless_zero(end, SPAN_TAG_PURPOSE, span->purpose);
    end = put_unless_zero(end, SPAN_TAG_UNTIMED, span->untimed);
    end = put_unless_zero(end, SPAN_TAG_NO_ERROR, span->is_no_error);
    if (span->has_result)
        end = put_field(end, SPAN_TAG_RESULT, zigzag_fold(span->result));
    end = put_unless_zero(end, SPAN_TAG_RESULT_NAME, span->result_name);
    if (span->wait_count) {
        uint8_t *body = open_block(end, SPAN_TAG_WAITS);
        end = close_block(body, put_list(body, span->waits, span->wait_count));
    }
    for (size_t i = 0; i < span->argument_count; i++)
        end = put_argument(end, &span->arguments[i]);
    for (size_t i = 0; i < span->counter_count; i++)
        end = put_counter(end, &span->counters[i]);
    for (size_t i = 0; i < span->stay_count; i++)
        end = put_stay(end, &span->stays[i]);
    return (size_t)(end - bytes);
}
