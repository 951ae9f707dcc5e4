#include "platform/topology.h"

#include "base/array.h"
#include "base/bytes.h"

/* struct drm_i915_query_topology_info. The offsets count from the end of this header. */
struct topology_header {
    uint16_t flags, max_slices, max_subslices, max_eus_per_subslice;
    uint16_t subslice_offset, subslice_stride, eu_offset, eu_stride;
};

struct masks {
    const uint8_t *bytes;
    size_t size;
    bool overrun;
};

static bool read_bit(struct masks *masks, size_t offset, size_t bit)
{
    offset += bit / 8;
    masks->overrun |= offset >= masks->size;
    return offset < masks->size && (masks->bytes[offset] >> bit % 8 & 1);
}

/*
 * Only what the masks call present is read: xe-perf-recorder writes one slice whatever max_slices
 * says, and gives EU masks to absent subslices too.
 */
static void read_slice(struct topology *topology, const struct topology_header *header,
                       struct masks *masks, size_t slice)
{
    size_t subslices_at = header->subslice_offset + slice * header->subslice_stride;
    for (size_t subslice = 0; subslice < topology->max_subslices; subslice++) {
        if (!read_bit(masks, subslices_at, subslice))
            continue;
        size_t eus_at =
            header->eu_offset + (slice * header->max_subslices + subslice) * header->eu_stride;
        for (size_t eu = 0; eu < topology->max_eus_per_subslice; eu++)
            if (read_bit(masks, eus_at, eu))
                topology->eu_masks[slice][subslice] |= (uint16_t)(1U << eu);
    }
}

static uint16_t bytes_for(unsigned int bits)
{
    return (uint16_t)((bits + 7) / 8);
}

bool topology_parse(struct topology *topology, const uint8_t *bytes, size_t size,
                    struct error *error)
{
    *topology = (struct topology){0};
    struct topology_header header;
    if (size <= sizeof header)
        return fail_input(error, "the GPU's topology is cut short at %zu bytes", size);
    memcpy(&header, bytes, sizeof header);
    if (header.max_subslices > TOPOLOGY_SUBSLICES_MAX ||
        header.max_eus_per_subslice > TOPOLOGY_EUS_MAX ||
        (header.max_slices > TOPOLOGY_SLICES_MAX && bytes[sizeof header] != 1))
        return fail_input(error, "the GPU's topology of %u x %u x %u EUs is past any known GPU's",
                          header.max_slices, header.max_subslices, header.max_eus_per_subslice);
    if (header.subslice_stride < bytes_for(header.max_subslices) ||
        header.eu_stride < bytes_for(header.max_eus_per_subslice))
        return fail_input(error, "the GPU's topology is damaged: its masks overlap");

    struct topology parsed = {.max_slices = MIN(header.max_slices, TOPOLOGY_SLICES_MAX),
                              .max_subslices = header.max_subslices,
                              .max_eus_per_subslice = header.max_eus_per_subslice};
    struct masks masks = {.bytes = bytes + sizeof header, .size = size - sizeof header};
    for (size_t slice = 0; slice < parsed.max_slices; slice++)
        if (read_bit(&masks, 0, slice))
            read_slice(&parsed, &header, &masks, slice);
    if (masks.overrun)
        return fail_input(error, "the GPU's topology is cut short at %zu bytes", size);
    *topology = parsed;
    return true;
}

size_t topology_encode(const struct topology *topology, uint8_t bytes[TOPOLOGY_ENCODED_MAX])
{
    struct topology_header header = {.max_slices = topology->max_slices,
                                     .max_subslices = topology->max_subslices,
                                     .max_eus_per_subslice = topology->max_eus_per_subslice,
                                     .subslice_offset = 1,
                                     .subslice_stride = bytes_for(topology->max_subslices),
                                     .eu_stride = bytes_for(topology->max_eus_per_subslice)};
    header.eu_offset = (uint16_t)(1 + header.max_slices * header.subslice_stride);
    memset(bytes, 0, TOPOLOGY_ENCODED_MAX);
    memcpy(bytes, &header, sizeof header);

    uint8_t *masks = bytes + sizeof header;
    uint8_t *eus = masks + header.eu_offset;
    for (size_t slice = 0; slice < header.max_slices; slice++) {
        uint8_t *subslices = masks + header.subslice_offset + slice * header.subslice_stride;
        for (size_t subslice = 0; subslice < header.max_subslices; subslice++) {
            const uint16_t *eu_mask = &topology->eu_masks[slice][subslice];
            if (*eu_mask) {
                masks[0] |= (uint8_t)(1U << slice);
                subslices[subslice / 8] |= (uint8_t)(1U << subslice % 8);
            }
            eus = mempcpy(eus, eu_mask, header.eu_stride);
        }
    }
    return (size_t)(eus - bytes);
}

uint32_t topology_eu_count(const struct topology *topology)
{
    uint32_t count = 0;
    for (size_t slice = 0; slice < topology->max_slices; slice++)
        for (size_t subslice = 0; subslice < topology->max_subslices; subslice++)
            count += (uint32_t)__builtin_popcount(topology->eu_masks[slice][subslice]);
    return count;
}

uint64_t topology_subslice_mask(const struct topology *topology, unsigned int slice)
{
    uint64_t mask = 0;
    for (size_t subslice = 0; subslice < TOPOLOGY_SUBSLICES_MAX; subslice++)
        mask |= (uint64_t)(topology->eu_masks[slice][subslice] != 0) << subslice;
    return mask;
}

void topology_halve(struct topology *topology)
{
    int kept = MAX(__builtin_popcountll(topology_subslice_mask(topology, 0)) / 2, 1);
    for (size_t subslice = 0; subslice < topology->max_subslices; subslice++)
        if (topology->eu_masks[0][subslice] && kept-- <= 0)
            topology->eu_masks[0][subslice] = 0;
}

void topology_fill(struct topology *topology, unsigned int slices, unsigned int subslices,
                   unsigned int eus)
{
    *topology = (struct topology){.max_slices = (uint16_t)MIN(slices, TOPOLOGY_SLICES_MAX),
                                  .max_subslices = (uint16_t)MIN(subslices, TOPOLOGY_SUBSLICES_MAX),
                                  .max_eus_per_subslice = (uint16_t)MIN(eus, TOPOLOGY_EUS_MAX)};
    for (size_t slice = 0; slice < topology->max_slices; slice++)
        for (size_t subslice = 0; subslice < topology->max_subslices; subslice++)
            topology->eu_masks[slice][subslice] =
                (uint16_t)low_bits(topology->max_eus_per_subslice);
}
