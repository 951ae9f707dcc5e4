/* Seeded numbers that need no state, so every process draws the same ones. */
#pragma once

#include <stdint.h>

/* The `index`th number of the sequence that `seed` names (SplitMix64). */
static inline uint64_t random_at(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}
