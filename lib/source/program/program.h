/* The recorder's end of the channel: the events of the profiled command and its descendants. */
#pragma once

#include "source/source.h"

/* When it finishes, the warnings that it has recorded are added to `warnings` as well. */
struct source *program_source_open(struct warnings *warnings, struct error *error);

/* What CHANNEL_VARIABLE must hold in the command's environment. */
const char *program_source_address(const struct source *source);

/*
 * Has `absent` written in the end unless a library with that channel_producer attached. Both must
 * outlive the source.
 */
bool program_source_expect(struct source *source, const char *producer,
                           const struct warning *absent, struct error *error);
