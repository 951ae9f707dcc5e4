/* Decodes the events of probes. The bytes come from the profiled program, so may be wrong. */
#pragma once

#include "wire/probe.h"
#include "wire/varint.h"

/* False, with `body` broken, for an event that makes no sense. Texts are cleaned. */
bool probe_launch_parse(struct probe_launch *launch, struct varint_cursor *body);

void probe_note_parse(struct probe_note *note, const struct varint_cursor *body);
