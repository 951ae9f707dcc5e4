/* The commands that ran on a device, to be found from their calls and from wait lists. */
#pragma once

#include "base/long_list.h"
#include "decode/span_reader.h"

/* Times are the CPU's. */
struct device_command {
    uint64_t id; /* 0 when the span has none */
    uint64_t ordinal;
    uint32_t sender, queue;
    int64_t queued_ns, submitted_ns; /* 0 when unknown */
    int64_t start_ns, end_ns;
    uint32_t lane;      /* no two commands on one overlap */
    bool is_submission; /* these have lanes of their own, beside those of their kernels */
    bool is_elsewhere;  /* on another device than the measured GPU */
    bool is_spill; /* it ran beside an earlier command of its queue, and so is on a further lane */
};

typedef LONG_LIST(struct device_command) command_list;

/* Passes over a span that is no command. These two are false when memory runs out. */
bool commands_add(command_list *commands, const struct decoded_span *decoded, bool is_elsewhere);

/* After the last one. */
bool commands_settle(command_list *commands);

/*
 * These two give a command's number: its place plus one, or else 0. This is the first, where a call
 * gave several. A command has none without device times, as a user event.
 */
size_t commands_find_id(const command_list *commands, uint32_t sender, uint64_t id);

/* That of a span on a device, with or without an id. */
size_t commands_find(const command_list *commands, const struct decoded_span *decoded);
