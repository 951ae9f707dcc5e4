/* Which slices, subslices (Xe cores) and EUs a GPU has, as the kernel numbers them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum {
    TOPOLOGY_SLICES_MAX = 8,
    TOPOLOGY_SUBSLICES_MAX = 64,
    TOPOLOGY_EUS_MAX = 16,
    TOPOLOGY_ENCODED_MAX = 16 + 1 + TOPOLOGY_SLICES_MAX * (8 + TOPOLOGY_SUBSLICES_MAX * 2),
};

/* A zeroed topology is unknown. From DG2 on, the kernel puts every Xe core in slice 0. */
struct topology {
    uint16_t max_slices, max_subslices, max_eus_per_subslice;
    /* The EUs of each subslice; 0 where the subslice is absent. */
    uint16_t eu_masks[TOPOLOGY_SLICES_MAX][TOPOLOGY_SUBSLICES_MAX];
};

/* Reads the layout of i915's topology query, which recordings of both drivers use too. */
bool topology_parse(struct topology *topology, const uint8_t *bytes, size_t size,
                    struct error *error);

/* Writes that layout and returns its size. */
size_t topology_encode(const struct topology *topology, uint8_t bytes[TOPOLOGY_ENCODED_MAX]);

uint32_t topology_eu_count(const struct topology *topology);

uint64_t topology_subslice_mask(const struct topology *topology, unsigned int slice);

/* Leaves half of the first slice's subslices, and at least one. */
void topology_halve(struct topology *topology);

/* A part with nothing fused off. Counts past the limits above are cut to them. */
void topology_fill(struct topology *topology, unsigned int slices, unsigned int subslices,
                   unsigned int eus);
