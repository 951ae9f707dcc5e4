/* A span's name is spelled out once and then given by number, so a ring must not drop it. */
#pragma once

#include "recording/writer.h"

/* Writes the data of a RECORD_SPANS again with its names alone. Nothing if it has none. */
bool span_names_rewrite(const uint8_t *data, size_t size, struct record_sink *sink,
                        struct error *error);
