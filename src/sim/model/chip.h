/* The fixed facts of each GPU that can be simulated. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { CHIP_COUNT = 8 };

enum sim_driver { SIM_I915, SIM_XE };

/* Numbered as both drivers number them. */
enum sim_engine { SIM_RENDER, SIM_COPY, SIM_VIDEO, SIM_ENHANCE, SIM_COMPUTE, SIM_ENGINE_COUNT };

/* Graphics versions, times 100. */
enum {
    GEN9 = 900,
    GEN11 = 1100,
    GEN12 = 1200,
    XE_HPG = 1255,
    XE_LPG = 1270,
    XE2 = 2000,
    XE3 = 3000
};

struct chip {
    const char *name;
    uint16_t pci_id, version;
    uint8_t revision;
    bool has_media_gt; /* a second GT, with an OA unit of its own */
    uint16_t cores, eus_per_core, threads_per_eu;
    uint16_t max_slices, max_cores_per_slice; /* as i915's topology query pads them */
    uint8_t engines[SIM_ENGINE_COUNT];
    uint32_t cs_hz, oa_hz;
    uint32_t min_mhz, max_mhz, media_mhz;
    uint32_t memory_gb_per_s, watts;
    uint32_t vram_gib; /* 0 if integrated */
};

extern const struct chip chips[CHIP_COUNT];
extern const char *const sim_driver_names[2];
extern const char *const sim_engine_names[SIM_ENGINE_COUNT]; /* "rcs", "bcs", ... */

static inline unsigned chip_eus(const struct chip *chip)
{
    return (unsigned)chip->cores * chip->eus_per_core;
}

static inline uint16_t chip_gts(const struct chip *chip)
{
    return chip->has_media_gt ? 2 : 1;
}

/* From Xe2 on each has an OA unit, beside one for what they share. */
static inline unsigned chip_media_slices(const struct chip *chip)
{
    if (chip->version < XE2)
        return 0;
    return chip->vram_gib ? 2 : 1;
}

static inline unsigned chip_engine_gt(const struct chip *chip, unsigned engine)
{
    return chip->has_media_gt && (engine == SIM_VIDEO || engine == SIM_ENHANCE);
}

static inline bool chip_has_engine(const struct chip *chip, uint64_t engine, uint64_t instance)
{
    return engine < SIM_ENGINE_COUNT && instance < chip->engines[engine];
}
