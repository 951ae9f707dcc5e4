/* The parts of a span as outputs show them. Each object is the caller's to put or to hand on. */
#pragma once

#include "base/json.h"
#include "decode/span_reader.h"

/* By name: numbers, lists, texts and nulls. Handles, pointers and flags are strings: "0x2". */
struct json_object *json_of_arguments(const struct decoded_span *decoded);

/* The ids that it waited for; null for an event of unknown origin. */
struct json_object *json_of_waits(const struct span *span);
