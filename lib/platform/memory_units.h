/* The units between the L3 cache and memory from Xe2 on, counted as Intel's library counts them. */
#pragma once

#include "platform/gpu.h"

/* An unknown count is 0. */
struct memory_units {
    uint32_t l3_nodes, sqidis;
    uint32_t copy_engines; /* those in the hardware; the kernel lists fewer */
};

struct memory_units memory_units_of(const struct gpu *gpu);
