#include "output/span_parts.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"

static struct json_object *json_of_number(uint64_t number, bool in_hex)
{
    if (!in_hex)
        return json_object_new_uint64(number);
    char text[sizeof "0x0123456789abcdef"];
    snprintf(text, sizeof text, "0x%" PRIx64, number);
    return json_object_new_string(text);
}

static struct json_object *json_of_list(const struct span_argument *argument)
{
    struct json_object *list = json_object_new_array();
    for (size_t i = 0; i < argument->length; i++)
        json_push(list, json_of_number(argument->list[i], argument->format == ARGUMENT_HEX_LIST));
    return list;
}

static struct json_object *json_of_argument(const struct span_argument *argument,
                                            const struct span_reader *reader)
{
    char text[SPAN_TEXT_SIZE];
    switch (argument->format) {
    case ARGUMENT_UNSIGNED:
    case ARGUMENT_HEX:
        return json_of_number(argument->number, argument->format == ARGUMENT_HEX);
    case ARGUMENT_SIGNED:
        return json_object_new_int64((int64_t)argument->number);
    case ARGUMENT_NAME:
        return json_object_new_string(span_reader_text(reader, (span_name)argument->number));
    case ARGUMENT_TEXT:
        text_clean(text, sizeof text, argument->text, argument->length);
        return json_object_new_string(text);
    case ARGUMENT_UNSIGNED_LIST:
    case ARGUMENT_HEX_LIST:
        return json_of_list(argument);
    default:
        return NULL;
    }
}

struct json_object *json_of_arguments(const struct decoded_span *decoded)
{
    struct json_object *object = json_object_new_object();
    for (size_t i = 0; i < decoded->span.argument_count; i++) {
        const struct span_argument *argument = &decoded->span.arguments[i];
        json_put(object, span_reader_text(decoded->reader, argument->name),
                 json_of_argument(argument, decoded->reader));
    }
    return object;
}

struct json_object *json_of_waits(const struct span *span)
{
    struct json_object *list = json_object_new_array();
    for (size_t i = 0; i < span->wait_count; i++)
        json_push(list, span->waits[i] ? json_object_new_uint64(span->waits[i]) : NULL);
    return list;
}
