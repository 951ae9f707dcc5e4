#include "base/json.h"

#include <errno.h>
#include <limits.h>

#include "base/decimal.h"

void json_put(struct json_object *object, const char *key, struct json_object *member)
{
    if (!object || json_object_object_add(object, key, member) != 0)
        json_object_put(member);
}

void json_push(struct json_object *array, struct json_object *item)
{
    if (!array || json_object_array_add(array, item) != 0)
        json_object_put(item);
}

struct json_object *json_put_object(struct json_object *object, const char *key)
{
    json_put(object, key, json_object_new_object());
    return json_object_object_get(object, key);
}

struct json_object *json_put_array(struct json_object *object, const char *key)
{
    json_put(object, key, json_object_new_array());
    return json_object_object_get(object, key);
}

struct json_object *json_text_or_null(const char *text)
{
    return text && *text ? json_object_new_string(text) : NULL;
}

struct json_object *json_from_value(struct value value)
{
    if (value.kind != VALUE_REAL)
        return value_known(value) ? json_object_new_uint64(value.integer) : NULL;
    char digits[DECIMAL_SIZE];
    *decimal_value(digits, value) = '\0';
    return json_object_new_double_s(value.real, digits);
}

struct value json_to_value(const struct json_object *number)
{
    bool is_integer = json_object_is_type(number, json_type_int);
    if (is_integer && json_object_get_int64(number) >= 0)
        return value_integer(json_object_get_uint64(number));
    if (is_integer || json_object_is_type(number, json_type_double))
        return value_real(json_object_get_double(number));
    return value_unknown();
}

const char *json_text_at(const struct json_object *object, const char *key)
{
    struct json_object *member = json_object_object_get(object, key);
    return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : "";
}

int64_t json_integer_at(const struct json_object *object, const char *key)
{
    struct json_object *member = json_object_object_get(object, key);
    return json_object_is_type(member, json_type_int) ? json_object_get_int64(member) : 0;
}

const char *json_line(struct json_object *object)
{
    return json_object_to_json_string_ext(object,
                                          JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

static void describe_mistake(const char *text, size_t offset, const char *what, struct error *error)
{
    size_t line = 1, column = 1;
    for (size_t i = 0; i < offset; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + 1;
    }
    error_set(error, ERROR_INPUT, "line %zu, column %zu: malformed JSON: %s", line, column, what);
}

struct json_object *json_parse(const char *text, size_t size, struct error *error)
{
    struct json_tokener *tokener = size < INT_MAX ? json_tokener_new() : NULL;
    if (!tokener) {
        (void)fail_no_memory(error);
        return NULL;
    }
    /* json-c has no status for want of memory, and may even go on without what it lost. */
    errno = 0;
    struct json_object *parsed = json_tokener_parse_ex(tokener, text, (int)size);
    bool ran_out = errno == ENOMEM;
    enum json_tokener_error status = json_tokener_get_error(tokener);
    size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (parsed && end == size && !ran_out)
        return parsed;
    json_object_put(parsed);
    if (ran_out)
        (void)fail_no_memory(error);
    else if (status == json_tokener_success)
        describe_mistake(text, end, "expected one object and nothing after it", error);
    else
        describe_mistake(text, end,
                         status == json_tokener_continue ? "it ends too early"
                                                         : json_tokener_error_desc(status),
                         error);
    return NULL;
}
