/* Kernels are named by this hash, and rules hold such names: never change it. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint64_t hash_bytes(const void *bytes, size_t length)
{
    const char *text = bytes;
    const uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = length;
    for (; length >= sizeof hash; text += sizeof hash, length -= sizeof hash) {
        uint64_t word;
        memcpy(&word, text, sizeof word);
        hash = (hash ^ word) * multiplier;
        hash ^= hash >> 32;
    }
    uint64_t rest = 0;
    while (length-- > 0)
        rest = rest << 8 | (uint8_t)text[length];
    hash = (hash ^ rest) * multiplier;
    return hash ^ hash >> 32;
}
