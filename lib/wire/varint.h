/* Unsigned LEB128: seven bits a byte, lowest first, with the top bit set on all but the last. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VARINT_MAX = 10 };

/* Returns the end of what it wrote. */
static inline uint8_t *varint_put(uint8_t *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *bytes++ = (uint8_t)(number | 0x80);
    *bytes++ = (uint8_t)number;
    return bytes;
}

/* Keeps small negative numbers short: 0, -1, 1, -2 become 0, 1, 2, 3. */
static inline uint64_t zigzag_fold(int64_t number)
{
    return (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
}

static inline int64_t zigzag_unfold(uint64_t folded)
{
    return (int64_t)(folded >> 1 ^ -(folded & 1));
}

/* Reading past the end gives zeros and sets `broken`, so one check after several reads will do. */
struct varint_cursor {
    const uint8_t *next, *end;
    bool broken;
};

static inline bool varint_more(const struct varint_cursor *cursor)
{
    return !cursor->broken && cursor->next < cursor->end;
}

static inline size_t varint_bytes_left(const struct varint_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->next);
}

/* A number of more than 64 bits sets `broken` too, and leaves `next` at its tenth byte. */
static inline uint64_t varint_take(struct varint_cursor *cursor)
{
    uint64_t number = 0;
    for (unsigned int shift = 0; shift < 63 && cursor->next < cursor->end; shift += 7) {
        uint8_t byte = *cursor->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    if (cursor->next < cursor->end && *cursor->next <= 1)
        return number | (uint64_t)*cursor->next++ << 63;
    cursor->broken = true;
    return 0;
}

/* A length, then that many bytes, which the returned cursor reads. */
static inline struct varint_cursor varint_take_block(struct varint_cursor *cursor)
{
    uint64_t length = varint_take(cursor);
    if (length > varint_bytes_left(cursor)) {
        cursor->broken = true;
        length = 0;
    }
    const uint8_t *start = cursor->next;
    cursor->next += length;
    return (struct varint_cursor){start, cursor->next, cursor->broken};
}
