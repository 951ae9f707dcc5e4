/* Packs records that resemble their neighbours, such as those of a list in order of time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { PACKED_RECORDS = 512 }; /* a power of two */

/* What PACKED_RECORDS of that size may need. The size must be a multiple of 4. */
size_t packing_room(size_t record_size);

/* Packs all but the first, and returns the bytes that they take. */
size_t packing_pack(const void *records, size_t record_size, uint8_t *packed);

/* The first record must be in its place, and `packed` have all its room. */
void packing_unpack(const uint8_t *packed, size_t record_size, void *records);
