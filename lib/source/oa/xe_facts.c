#include "source/oa/xe_facts.h"

#include "base/bytes.h"
#include "source/oa/xe_query.h"
#include "source/oa/xe_units.h"

enum { MAIN_GT = 0 };

static void count_engines(int node, struct gpu *gpu)
{
    size_t size;
    struct xe_engine_list *list = xe_query(node, XE_QUERY_ENGINES, &size);
    gpu->compute_engines = 0;
    for (uint32_t i = 0; list && i < list->count; i++)
        gpu->compute_engines += list->entries[i].engine.class == ENGINE_COMPUTE;
    free(list);
}

/* The main GT's masks, by type. 64 bits hold all the Xe cores that a topology can. */
static void read_masks(int node, uint64_t masks[XE_MASK_TYPE_COUNT])
{
    size_t size;
    uint8_t *answer = xe_query(node, XE_QUERY_TOPOLOGY, &size);
    struct xe_mask_header header;
    for (size_t at = 0; at + sizeof header <= size; at += header.size) {
        memcpy(&header, answer + at, sizeof header);
        at += sizeof header;
        if (header.gt == MAIN_GT && header.type < XE_MASK_TYPE_COUNT && header.size <= size - at)
            memcpy(&masks[header.type], answer + at, MIN(header.size, sizeof *masks));
    }
    free(answer);
}

/* The first value of each key. The table is empty before DG2. */
static void read_hwconfig(int node, uint32_t values[XE_HWCONFIG_KEY_COUNT])
{
    size_t size;
    uint32_t *words = xe_query(node, XE_QUERY_HWCONFIG, &size);
    /* An item is a key, a count and that many values. */
    for (size_t at = 0; at + 2 < size / sizeof *words; at += 2 + (size_t)words[at + 1])
        if (words[at] < XE_HWCONFIG_KEY_COUNT && words[at + 1])
            values[words[at]] = words[at + 2];
    free(words);
}

static uint16_t bit_length(uint64_t mask)
{
    return mask ? (uint16_t)(64 - __builtin_clzll(mask)) : 0;
}

static bool read_topology(int node, struct gpu *gpu)
{
    uint64_t masks[XE_MASK_TYPE_COUNT] = {0};
    uint32_t hwconfig[XE_HWCONFIG_KEY_COUNT] = {0};
    read_masks(node, masks);
    read_hwconfig(node, hwconfig);
    uint64_t cores = masks[XE_MASK_GEOMETRY_CORES] | masks[XE_MASK_COMPUTE_CORES];
    uint16_t eus = (uint16_t)(masks[XE_MASK_EUS] | masks[XE_MASK_SIMD16_EUS]);
    /* Before it had a mask for them, xe told of each SIMD16 EU as two. */
    if (!masks[XE_MASK_SIMD16_EUS] && gpu->platform && gpu->platform->generation >= GENERATION_XE2)
        eus = (uint16_t)low_bits((unsigned int)__builtin_popcount(eus) / 2);
    gpu->topology = (struct topology){
        .max_slices = 1,
        .max_subslices = bit_length(cores),
        .max_eus_per_subslice = bit_length(eus),
    };
    for (unsigned int core = 0; core < gpu->topology.max_subslices; core++)
        gpu->topology.eu_masks[0][core] = cores >> core & 1 ? eus : 0;
    gpu->l3_bank_mask = masks[XE_MASK_L3_BANKS];
    gpu->l3_banks = (uint32_t)__builtin_popcountll(gpu->l3_bank_mask);
    gpu->threads_per_eu = hwconfig[XE_HWCONFIG_THREADS_PER_EU];
    if (hwconfig[XE_HWCONFIG_MAX_SLICES])
        gpu->cores_per_slice =
            MAX(hwconfig[XE_HWCONFIG_MAX_DUAL_SUBSLICES], hwconfig[XE_HWCONFIG_MAX_SUBSLICES]) /
            hwconfig[XE_HWCONFIG_MAX_SLICES];
    return cores && eus;
}

bool xe_read_facts(int node, struct device *device, struct error *error)
{
    struct gpu *gpu = &device->gpu;
    if (!read_topology(node, gpu))
        return fail_measure(error, "xe does not tell the topology of %s; see why with: sudo dmesg",
                            gpu->name);
    count_engines(node, gpu);
    gpu->engine_clock_hz = xe_engine_clock_hz(node, MAIN_GT);
    gpu->report_clock_hz = xe_report_clock_hz(node);
    gpu->min_frequency_hz = oa_read_frequency_hz(device, "device/tile0/gt0/freq0/rpn_freq");
    gpu->max_frequency_hz = oa_read_frequency_hz(device, "device/tile0/gt0/freq0/rp0_freq");
    return true;
}
