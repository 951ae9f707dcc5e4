/* Which of the workload's signals the hardware's counters and events count. */
#pragma once

#include "sim/model/machine.h"

/* It grows by `multiplier / 2^shift` of the signal. A list ends with multiplier 0. */
struct connection {
    uint16_t number; /* of the counter or event */
    uint8_t signal;
    uint16_t multiplier;
    uint8_t shift;
    uint8_t part; /* counters with parts 0 to 2^shift - 1 add up to the signal exactly */
};

/* The A counters that need no programming, before Xe2. */
extern const struct connection fixed_functions[];

/* From Xe2 on a counter's select register holds the number of an event. */
extern const struct connection xe2_events[], xe3_differences[], media_slice_events[];

/*
 * What mux and boolean registers select is not public. So a few of Intel's metric sets are
 * recognised by a fingerprint of those registers, and wired as their equations expect.
 * NULL for any other set.
 */
const struct connection *known_set_connections(uint32_t fingerprint);
