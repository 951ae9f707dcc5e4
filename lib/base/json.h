/* Building and reading json-c objects without a check after every call. */
#pragma once

#include <json-c/json.h>

#include "base/error.h"
#include "base/value.h"

/* Takes `member`, which may be NULL for null. Does nothing more when `object` is NULL. */
void json_put(struct json_object *object, const char *key, struct json_object *member);

/* The same for the end of an array. */
void json_push(struct json_object *array, struct json_object *item);

/* Adds an empty object or array under `key` and returns it, borrowed. */
struct json_object *json_put_object(struct json_object *object, const char *key);
struct json_object *json_put_array(struct json_object *object, const char *key);

/* null for NULL or "". */
struct json_object *json_text_or_null(const char *text);

/* null when unknown. A real number has the digits of decimal_value(). */
struct json_object *json_from_value(struct value value);

/* Unknown for anything but a number. */
struct value json_to_value(const struct json_object *number);

/* A member of the wrong type, or a missing one, gives "" or 0. */
const char *json_text_at(const struct json_object *object, const char *key);
int64_t json_integer_at(const struct json_object *object, const char *key);

/* One line, owned by `object`. */
const char *json_line(struct json_object *object);

/* One whole JSON text, for json_object_put(). A mistake is named by line and column. */
struct json_object *json_parse(const char *text, size_t size, struct error *error);
