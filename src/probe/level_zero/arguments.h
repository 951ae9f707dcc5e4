/* Reads a call's words by their meanings. */
#pragma once

#include "probe/level_zero/call.h"

enum { SIZE_ARGUMENTS = 2, REGION_NUMBERS = 2 * DIMENSIONS };

struct arguments {
    struct span_argument items[WORD_COUNT + SIZE_ARGUMENTS];
    size_t count;
    uint64_t regions[WORD_COUNT][REGION_NUMBERS];
};

/* Fills in `call->command`, before the call. The books must be locked. */
void arguments_read_command(struct call *call);

/* Gives those of `groups` and `group_size` that are known, and how many that is. */
size_t arguments_of_sizes(const struct command *command, struct span_argument *items);

/* After the call. The span holds `wait_count` of its waits. */
void arguments_describe(struct arguments *arguments, struct call *call, size_t wait_count);
