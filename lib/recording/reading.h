/* A reading as a RECORD_READING holds it. */
#pragma once

#include "platform/reading.h"
#include "recording/writer.h"

bool record_write_reading(struct record_sink *sink, const struct reading *reading,
                          struct error *error);

/* Cleans the names. Reuses the room in `reading->processes`, which the caller frees in the end. */
bool reading_parse(struct reading *reading, const uint8_t *data, size_t size, struct error *error);
