/* Finds the counters that a stream samples by name, as NVIDIA's are. */
#pragma once

#include "recording/header.h"

/* Sets the entry of each slot whose name matches that extended glob. Returns whether any does. */
bool named_slots_find(const struct stream *stream, const char *glob, bool matches[SLOTS_MAX]);
