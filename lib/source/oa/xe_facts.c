#include "source/oa/xe_facts.h"

#include "base/bytes.h"
#include "source/oa/xe_abi.h"

enum { MAIN_GT = 0, UNITS_MAX = 16, UNIT_REGISTER_BYTES = 0x800 };

void *xe_query(int node, enum xe_query_id id, size_t *size)
{
    struct xe_query request = {.id = id};
    *size = 0;
    if (oa_ioctl(node, XE_IOCTL_QUERY, &request) < 0 || !request.size)
        return NULL;
    void *answer = calloc(1, request.size);
    request.data = (uintptr_t)answer;
    if (!answer || oa_ioctl(node, XE_IOCTL_QUERY, &request) < 0) {
        free(answer);
        return NULL;
    }
    *size = request.size;
    return answer;
}

/* 0 when there is no such GT. */
static uint64_t engine_clock_hz(int node, uint16_t gt)
{
    size_t size;
    struct xe_gt_list *list = xe_query(node, XE_QUERY_GT_LIST, &size);
    uint64_t hz = 0;
    for (uint32_t i = 0; list && i < list->count; i++)
        if (list->entries[i].id == gt)
            hz = list->entries[i].reference_clock_hz;
    free(list);
    return hz;
}

struct listed_unit {
    uint32_t id, type;
    uint64_t capabilities, timestamp_hz;
    bool has_engine;
    struct xe_engine engine;
};

struct listed_units {
    struct listed_unit items[UNITS_MAX];
    size_t count;
};

/* The kernel does not say where a unit's registers are, but lists the units of a type in order. */
struct unit_place {
    const char *name;
    uint32_t type, rank, address;
};

static const struct unit_place render_unit = {"render counter unit", XE_UNIT_OAG, 0, 0};

/* From Xe2 on. Meteor Lake has only the first, though with the registers of the last. */
static const struct unit_place media_units[] = {
    {"counter unit of the first media slice", XE_UNIT_OAM, 0, 0x394000},
    {"counter unit of the second media slice", XE_UNIT_OAM, 1, 0x394800},
    {"counter unit for what the media slices share", XE_UNIT_OAM_SAG, 0, 0x393000},
};

static struct listed_units list_units(int node)
{
    struct listed_units units = {0};
    size_t size;
    struct xe_oa_unit_list *list = xe_query(node, XE_QUERY_OA_UNITS, &size);
    if (!list)
        return units;
    const struct xe_oa_unit *unit = (const void *)(list + 1);
    while (units.count < MIN(list->count, UNITS_MAX)) {
        struct listed_unit *listed = &units.items[units.count++];
        *listed = (struct listed_unit){.id = unit->id,
                                       .type = unit->type,
                                       .capabilities = unit->capabilities,
                                       .timestamp_hz = unit->timestamp_hz,
                                       .has_engine = unit->engine_count > 0};
        if (listed->has_engine)
            listed->engine = unit->engines[0];
        unit = (const void *)(unit->engines + unit->engine_count);
    }
    free(list);
    return units;
}

static const struct listed_unit *unit_at(const struct listed_units *units,
                                         const struct unit_place *place)
{
    uint32_t rank = 0;
    ARRAY_FOREACH (unit, units)
        if (unit->type == place->type && rank++ == place->rank)
            return unit;
    return NULL;
}

/* The kernel takes any unit's registers on any unit, so it would not tell of a wrong choice. */
static const struct unit_place *place_of(const struct oa_stream *stream, const struct gpu *gpu)
{
    if (stream->unit == OA_UNIT_RENDER)
        return &render_unit;
    bool has_several = gpu->platform->generation >= GENERATION_XE2;
    for (size_t i = 0; has_several && i < LENGTH(media_units); i++)
        if (register_config_writes(&stream->config, media_units[i].address, UNIT_REGISTER_BYTES))
            return &media_units[i];
    return media_units;
}

/* A slice whose engines are fused off is still listed. `last` gets one that is not. */
static uint32_t count_slices(const struct listed_units *units, const struct listed_unit **last)
{
    uint32_t count = 0;
    ARRAY_FOREACH (unit, units)
        if (unit->type == XE_UNIT_OAM && unit->has_engine) {
            *last = unit;
            count++;
        }
    return count;
}

/* 0 when xe lists no render unit. */
static uint64_t report_clock_hz(int node)
{
    const struct listed_units units = list_units(node);
    const struct listed_unit *unit = unit_at(&units, &render_unit);
    return unit ? unit->timestamp_hz : 0;
}

/* Kernels without this capability list one media unit, at Meteor Lake's registers. */
static bool check_kernel(const struct listed_units *units, const struct oa_stream *stream,
                         const struct gpu *gpu, struct error *error)
{
    if (!units->count)
        return fail_measure(error, "xe lists no %s counter unit on %s; use a newer kernel",
                            stream->unit == OA_UNIT_RENDER ? "render" : "media", gpu->name);
    return stream->unit == OA_UNIT_RENDER || gpu->platform->generation < GENERATION_XE2 ||
           units->items[0].capabilities & XE_CAPABILITY_OAM ||
           fail_measure(error,
                        "this kernel's xe cannot program the media counters of %s; use a newer "
                        "kernel",
                        gpu->name);
}

bool xe_find_unit(struct oa_stream *stream, struct gpu *gpu, struct error *error)
{
    const struct listed_units units = list_units(stream->node);
    if (!check_kernel(&units, stream, gpu, error))
        return false;
    const struct unit_place *place = place_of(stream, gpu);
    const struct listed_unit *unit = unit_at(&units, place), *any_slice = NULL;
    uint32_t slices = count_slices(&units, &any_slice);
    /* The shared unit has no engine, but the clock of any on its GT serves. */
    const struct listed_unit *clock = place->type == XE_UNIT_OAM_SAG ? any_slice : unit;
    if (!unit || !clock || !clock->has_engine)
        return fail_measure(error,
                            "the set is for the %s, which xe does not offer on %s; choose another",
                            place->name, gpu->name);
    stream->unit_id = unit->id;
    stream->engine =
        (struct oa_engine){clock->engine.class, clock->engine.instance, clock->engine.gt};
    stream->media_slice = place->rank + 1;
    stream->media_slices = place->type == XE_UNIT_OAM ? slices : 0;
    gpu->report_clock_hz = unit->timestamp_hz;
    gpu->engine_clock_hz = engine_clock_hz(stream->node, clock->engine.gt);
    return true;
}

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
    gpu->engine_clock_hz = engine_clock_hz(node, MAIN_GT);
    gpu->report_clock_hz = report_clock_hz(node);
    gpu->min_frequency_hz = oa_read_frequency_hz(device, "device/tile0/gt0/freq0/rpn_freq");
    gpu->max_frequency_hz = oa_read_frequency_hz(device, "device/tile0/gt0/freq0/rp0_freq");
    return true;
}
