/*
 * What mux and boolean registers select is not public. So a few of Intel's metric sets are
 * recognised by a fingerprint of those registers, and wired as their equations expect.
 */
#pragma once

#include "sim/model/machine.h"

/* The counter grows by `multiplier / 2^shift` of the signal. A list ends with multiplier 0. */
struct connection {
    uint8_t counter, signal;
    uint16_t multiplier;
    uint8_t shift;
    uint8_t part; /* counters with parts 0 to 2^shift - 1 add up to the signal exactly */
};

/* NULL for any other set. */
const struct connection *known_set_connections(uint32_t fingerprint);
