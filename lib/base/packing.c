/*
 * Each 32-bit word of a record is a column. A column is kept as its steps from one record to the
 * next, less the smallest, in as many bits as the largest then needs: none, where all are the same.
 */
#include "base/packing.h"

#include <endian.h>
#include <limits.h>

#include "base/array.h"
#include "base/simd.h"

typedef uint32_t __attribute__((may_alias)) word;

enum { STEPS = PACKED_RECORDS - 1, WORD_BITS = 32 };

struct column {
    uint32_t least_step, bits;
};

static size_t steps_size(struct column column)
{
    return howmany((size_t)STEPS * column.bits, CHAR_BIT);
}

/* Steps are read and written eight bytes at a time. */
size_t packing_room(size_t record_size)
{
    return record_size / sizeof(word) * (sizeof(struct column) + STEPS * sizeof(word)) +
           sizeof(uint64_t);
}

FOR_EACH_CPU static struct column measure_steps(const uint32_t steps[PACKED_RECORDS])
{
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (size_t i = 0; i < PACKED_RECORDS; i++) {
        least = MIN(least, (int32_t)steps[i]);
        most = MAX(most, (int32_t)steps[i]);
    }
    uint32_t spread = (uint32_t)most - (uint32_t)least;
    return (struct column){(uint32_t)least,
                           spread ? WORD_BITS - (uint32_t)__builtin_clz(spread) : 0};
}

/* The last is there twice, since a round number of them is measured with vectors. */
static void find_steps(const word *words, size_t stride, uint32_t steps[PACKED_RECORDS])
{
#pragma GCC unroll 4
    for (size_t i = 0; i < STEPS; i++)
        steps[i] = words[(i + 1) * stride] - words[i * stride];
    steps[STEPS] = steps[STEPS - 1];
}

static void pack_steps(const uint32_t steps[STEPS], struct column column, uint8_t *packed)
{
    uint64_t pending = 0;
    for (uint32_t i = 0, held = 0; column.bits && i < STEPS; i++) {
        pending |= (uint64_t)(steps[i] - column.least_step) << held;
        memcpy(packed, &(uint64_t){htole64(pending)}, sizeof pending);
        held += column.bits;
        packed += held / CHAR_BIT;
        pending >>= held - held % CHAR_BIT;
        held %= CHAR_BIT;
    }
}

size_t packing_pack(const void *records, size_t record_size, uint8_t *packed)
{
    size_t stride = record_size / sizeof(word), size = 0;
    for (size_t i = 0; i < stride; i++) {
        uint32_t steps[PACKED_RECORDS];
        find_steps((const word *)records + i, stride, steps);
        struct column column = measure_steps(steps);
        memcpy(packed + size, &column, sizeof column);
        pack_steps(steps, column, packed + size + sizeof column);
        size += sizeof column + steps_size(column);
    }
    return size;
}

static void unpack_steps(const uint8_t *packed, struct column column, word *words, size_t stride)
{
    uint32_t value = *words, mask = (uint32_t)((UINT64_C(1) << column.bits) - 1);
    for (size_t i = 0; !column.bits && column.least_step && i < STEPS; i++)
        *(words += stride) = value += column.least_step;
#pragma GCC unroll 4
    for (size_t bit = 0; bit < (size_t)STEPS * column.bits; bit += column.bits) {
        uint64_t bytes;
        memcpy(&bytes, packed + bit / CHAR_BIT, sizeof bytes);
        value += column.least_step + ((uint32_t)(le64toh(bytes) >> bit % CHAR_BIT) & mask);
        *(words += stride) = value;
    }
}

void packing_unpack(const uint8_t *packed, size_t record_size, void *records)
{
    /* Many columns never change, and these copies are all that they need. */
    for (size_t size = record_size; size < PACKED_RECORDS * record_size; size *= 2)
        memcpy((char *)records + size, records, size);
    size_t stride = record_size / sizeof(word);
    for (size_t i = 0; i < stride; i++) {
        struct column column;
        memcpy(&column, packed, sizeof column);
        unpack_steps(packed + sizeof column, column, (word *)records + i, stride);
        packed += sizeof column + steps_size(column);
    }
}
