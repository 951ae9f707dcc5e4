/* What xe tells about a GPU: its device queries. */
#include "sim/preload/xe.h"

#include "base/array.h"
#include "base/clock.h"

#define IOCTL_DEVICE_QUERY 0xc0286440U
#define IOCTL_OBSERVATION 0x4020644bU

enum {
    QUERY_ENGINES,
    QUERY_MEMORY,
    QUERY_CONFIG,
    QUERY_GT_LIST,
    QUERY_HWCONFIG,
    QUERY_GT_TOPOLOGY,
    QUERY_ENGINE_CYCLES,
    QUERY_OA_UNITS = 8,
};

struct device_query {
    uint64_t extensions;
    uint32_t query, size;
    uint64_t data, reserved[2];
};

struct gt_entry {
    uint16_t type, tile, id, pad[3];
    uint32_t reference_clock;
    uint64_t near_memory, far_memory;
    uint16_t major, minor, revision, pad2;
    uint64_t reserved[7];
};

struct engine_cycles {
    struct xe_engine engine;
    int32_t clock;
    uint32_t width;
    uint64_t cycles, cpu_timestamp, cpu_delta;
};

struct oa_unit {
    uint64_t extensions;
    uint32_t id, type;
    uint64_t capabilities, timestamp_hz, reserved[4], engine_count;
};

_Static_assert(sizeof(struct device_query) == 40 && sizeof(struct gt_entry) == 96 &&
                   sizeof(struct engine_cycles) == 40 && sizeof(struct oa_unit) == 72,
               "sizes of xe's structures");

/* A 32-bit count and 32 bits of padding. */
static void add_count(struct reply *reply, uint64_t count)
{
    reply_add(reply, &count, sizeof count);
}

enum { MAX_ENGINES = 16, ALL_CLASSES = (1 << SIM_ENGINE_COUNT) - 1 };

static size_t list_engines(const struct chip *chip, unsigned classes,
                           struct xe_engine engines[MAX_ENGINES])
{
    size_t count = 0;
    for (unsigned engine = 0; engine < SIM_ENGINE_COUNT; engine++)
        for (uint8_t instance = 0; classes >> engine & 1 && instance < chip->engines[engine];
             instance++)
            engines[count++] = (struct xe_engine){(uint16_t)engine, instance,
                                                  (uint16_t)chip_engine_gt(chip, engine), 0};
    return count;
}

static void add_engines(struct reply *reply, const struct gpu *gpu)
{
    struct xe_engine engines[MAX_ENGINES];
    size_t count = list_engines(gpu_chip(gpu), ALL_CLASSES, engines);
    add_count(reply, count);
    for (size_t i = 0; i < count; i++) {
        reply_add(reply, &engines[i], sizeof *engines);
        reply_add_mask(reply, 0, 3 * sizeof(uint64_t));
    }
}

struct memory_region {
    uint16_t memory_class, instance;
    uint32_t page_size;
    uint64_t total, used, visible, visible_used, reserved[6];
};

/* Only a capable caller learns what is in use. */
static void add_memory(struct reply *reply, const struct gpu *gpu)
{
    uint64_t total = (uint64_t)gpu_chip(gpu)->vram_gib << 30;
    uint64_t used = machine_caller_capable() ? gpu_memory_used(gpu) : 0;
    const struct memory_region regions[] = {{.page_size = 4096, .total = SYSTEM_MEMORY_BYTES},
                                            {1, 1, 65536, total, used, total, used, {0}}};
    size_t count = total ? 2 : 1;
    add_count(reply, count);
    reply_add(reply, regions, count * sizeof *regions);
}

static void add_config(struct reply *reply, const struct gpu *gpu)
{
    enum { ADDRESS_BITS = 48, HIGHEST_PRIORITY = 2 };
    const struct chip *chip = gpu_chip(gpu);
    const uint64_t info[] = {gpu->pci_id | (uint64_t)chip->revision << 16, chip->vram_gib > 0,
                             chip->vram_gib ? 65536 : 4096, ADDRESS_BITS, HIGHEST_PRIORITY};
    add_count(reply, LENGTH(info));
    reply_add(reply, info, sizeof info);
}

static void add_gts(struct reply *reply, const struct gpu *gpu)
{
    const struct chip *chip = gpu_chip(gpu);
    unsigned version = chip->version >= XE_LPG ? chip->version : 0;
    add_count(reply, chip_gts(chip));
    for (uint16_t gt = 0; gt < chip_gts(chip); gt++) {
        struct gt_entry entry = {
            .type = gt,
            .id = gt,
            .reference_clock = chip->cs_hz,
            .near_memory = chip->vram_gib ? 2 : 1,
            .far_memory = chip->vram_gib ? 1 : 0,
            .major = (uint16_t)(version / 100),
            .minor = (uint16_t)(version % 100),
        };
        reply_add(reply, &entry, sizeof entry);
    }
}

static void add_topology_mask(struct reply *reply, uint16_t gt, uint16_t type, unsigned bits,
                              uint16_t size)
{
    const uint16_t header[] = {gt, type, size, 0};
    reply_add(reply, header, sizeof header);
    reply_add_mask(reply, gt ? 0 : bits, size);
}

static void add_topology(struct reply *reply, const struct gpu *gpu)
{
    enum { GEOMETRY_DSS = 1, COMPUTE_DSS, L3_BANKS, EUS_PER_DSS, SIMD16_EUS_PER_DSS };
    const struct chip *chip = gpu_chip(gpu);
    for (uint16_t gt = 0; gt < chip_gts(chip); gt++) {
        add_topology_mask(reply, gt, GEOMETRY_DSS, chip->cores, 16);
        add_topology_mask(reply, gt, COMPUTE_DSS, chip->version >= XE_HPG ? chip->cores : 0, 16);
        if (gt == 0)
            add_topology_mask(reply, gt, L3_BANKS, roundup(chip->cores, 8U), 8);
        if (chip->version < XE2)
            add_topology_mask(reply, gt, EUS_PER_DSS, chip->eus_per_core, 8);
        else if (machine->faults[FAULT_EARLY_XE])
            add_topology_mask(reply, gt, EUS_PER_DSS, 2U * chip->eus_per_core, 8);
        else
            add_topology_mask(reply, gt, SIMD16_EUS_PER_DSS, chip->eus_per_core, 8);
    }
}

/* The slices take the media engines of each class in turn, and leave none to the shared unit. */
static size_t list_unit_engines(const struct gpu *gpu, unsigned unit,
                                struct xe_engine engines[MAX_ENGINES])
{
    if (unit == UNIT_RENDER)
        return list_engines(gpu_chip(gpu), 1 << SIM_RENDER | 1 << SIM_COMPUTE, engines);
    size_t all = list_engines(gpu_chip(gpu), 1 << SIM_VIDEO | 1 << SIM_ENHANCE, engines), count = 0;
    unsigned slices = gpu_unit_count(gpu) - UNIT_FIRST_SLICE;
    for (size_t i = 0; i < all; i++)
        if (!slices || UNIT_FIRST_SLICE + engines[i].instance % slices == unit)
            engines[count++] = engines[i];
    return count;
}

static void add_oa_units(struct reply *reply, const struct gpu *gpu)
{
    enum { BASE_AND_SYNCS = 3, OAM = 16, TYPE_SHARED = 2 };
    unsigned count = gpu->has_oa ? gpu_unit_count(gpu) : 0;
    add_count(reply, 0); /* extensions */
    add_count(reply, count);
    for (uint32_t id = 0; id < count; id++) {
        struct xe_engine engines[MAX_ENGINES];
        struct oa_unit unit = {
            .id = id,
            .type = id == UNIT_MEDIA && count > UNIT_FIRST_SLICE ? TYPE_SHARED : unit_gt(id),
            .capabilities = BASE_AND_SYNCS | (machine->faults[FAULT_NO_MEDIA] ? 0 : OAM),
            .timestamp_hz = gpu_chip(gpu)->oa_hz,
            .engine_count = list_unit_engines(gpu, id, engines),
        };
        reply_add(reply, &unit, sizeof unit);
        reply_add(reply, engines, unit.engine_count * sizeof *engines);
    }
}

static int read_engine_cycles(struct gpu *gpu, struct engine_cycles *request)
{
    const unsigned clocks = 1 << CLOCK_REALTIME | 1 << CLOCK_MONOTONIC | 1 << CLOCK_MONOTONIC_RAW |
                            1 << CLOCK_BOOTTIME | 1 << CLOCK_TAI;
    const struct xe_engine *engine = &request->engine;
    if (request->clock < 0 || request->clock > CLOCK_TAI || !(clocks >> request->clock & 1) ||
        !chip_has_engine(gpu_chip(gpu), engine->engine_class, engine->instance) ||
        engine->gt != chip_engine_gt(gpu_chip(gpu), engine->engine_class))
        return -EINVAL;
    int64_t before_ns = clock_read_ns(request->clock);
    request->cycles = gpu_engine_timestamp(gpu, gpu_tick_now(gpu));
    request->cpu_delta = (uint64_t)(clock_read_ns(request->clock) - before_ns);
    request->cpu_timestamp = (uint64_t)before_ns;
    request->width = gpu_engine_timestamp_bits(gpu);
    return 0;
}

static int query_device(struct gpu *gpu, void *argument)
{
    static void (*const answers[])(struct reply *, const struct gpu *) = {
        [QUERY_ENGINES] = add_engines,      [QUERY_CONFIG] = add_config,
        [QUERY_GT_LIST] = add_gts,          [QUERY_HWCONFIG] = reply_add_hwconfig,
        [QUERY_GT_TOPOLOGY] = add_topology, [QUERY_OA_UNITS] = add_oa_units,
        [QUERY_MEMORY] = add_memory,
    };
    struct device_query *request = argument;
    if (request->extensions || request->reserved[0] || request->reserved[1] ||
        (request->query == QUERY_OA_UNITS && machine->faults[FAULT_OLD_KERNEL]))
        return -EINVAL;
    struct reply reply = {0};
    if (request->query == QUERY_ENGINE_CYCLES)
        reply.size = sizeof(struct engine_cycles);
    else if (request->query < LENGTH(answers) && answers[request->query])
        answers[request->query](&reply, gpu);
    else
        return -EINVAL;

    if (request->size == 0) {
        request->size = reply.size;
        return 0;
    }
    if (request->size != reply.size)
        return -EINVAL;
    if (!request->data)
        return -EFAULT;
    if (request->query == QUERY_ENGINE_CYCLES)
        return read_engine_cycles(gpu, user_pointer(request->data));
    memcpy(user_pointer(request->data), reply.bytes, reply.size);
    return 0;
}

static const struct node_ioctl ioctls[] = {
    {IOCTL_DEVICE_QUERY, query_device},
    {IOCTL_OBSERVATION, xe_observation},
    {0},
};

const struct driver xe_driver = {1,      1,           "dev/xe/observation_paranoid",
                                 ioctls, xe_oa_ioctl, xe_oa_read};
