#include "metrics/registers.h"

#include <inttypes.h>
#include <stdio.h>

#include "metrics/equation.h"

/* 128-bit FNV-1a. */
#define FNV_BASIS ((wide_integer)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d)
#define FNV_PRIME ((wide_integer)1 << 88 | 0x13b)

static wide_integer hash_word(wide_integer hash, uint32_t word)
{
    for (unsigned int shift = 0; shift < 32; shift += 8)
        hash = (hash ^ (word >> shift & 0xff)) * FNV_PRIME;
    return hash;
}

static void name_config(struct register_config *config)
{
    wide_integer hash = FNV_BASIS;
    for (size_t list = 0; list < REGISTER_LIST_COUNT; list++) {
        ARRAY_FOREACH (write, &config->lists[list])
            hash = hash_word(hash_word(hash, write->address), write->value);
        hash = hash_word(hash, (uint32_t)config->lists[list].count);
    }
    snprintf(config->uuid, sizeof config->uuid, "%08" PRIx32 "-%04x-%04x-%04x-%04x%08" PRIx32,
             (uint32_t)(hash >> 96), (uint16_t)(hash >> 80), (uint16_t)(hash >> 64),
             (uint16_t)(hash >> 48), (uint16_t)(hash >> 32), (uint32_t)hash);
}

static bool add_block(struct register_config *config, const struct register_block *block,
                      const struct gpu *gpu, struct error *error)
{
    enum availability availability;
    if (!equation_test(block->availability, gpu, &availability, error))
        return false;
    if (availability == AVAILABILITY_UNKNOWN)
        return fail_measure(error,
                            "the driver does not tell whether '%s' holds on this GPU; choose "
                            "another set",
                            block->availability);
    return availability == UNAVAILABLE || !block->writes.count ||
           array_extend(&config->lists[block->list], block->writes.items, block->writes.count) ||
           fail_no_memory(error);
}

static bool add_blocks(struct register_config *config, const struct metric_set *set,
                       const struct gpu *gpu, struct error *error)
{
    ARRAY_FOREACH (block, &set->blocks)
        if (!add_block(config, block, gpu, error))
            return fail_within(error, "%s:%lu", set->origin, block->line);
    for (size_t list = 0; list < REGISTER_LIST_COUNT; list++)
        if (config->lists[list].count)
            return true;
    return fail_input(error,
                      "%s:%lu: %s writes no register on this GPU, and the kernel takes no empty "
                      "config; add a <register_config>",
                      set->origin, set->line, set->name);
}

bool register_config_writes(const struct register_config *config, uint32_t address, uint32_t bytes)
{
    for (size_t list = 0; list < REGISTER_LIST_COUNT; list++)
        ARRAY_FOREACH (write, &config->lists[list])
            if (write->address - address < bytes)
                return true;
    return false;
}

/*
 * From Xe2 on the flex registers filter PEC 7 to 20 by shader stage. The kernel leaves them as the
 * set before had them, and a set that wants no filter does not say so.
 */
static bool clear_unused_filters(struct register_config *config, const struct metric_set *set,
                                 const struct gpu *gpu, struct error *error)
{
    static const uint32_t filters[] = {0xe458, 0xe558, 0xe658, 0xe758, 0xe45c, 0xe55c, 0xe65c};
    if (set->unit != OA_UNIT_RENDER || !gpu->platform || gpu->platform->generation < GENERATION_XE2)
        return true;
    for (size_t i = 0; i < LENGTH(filters); i++) {
        const struct register_write clear = {filters[i], 0};
        if (!register_config_writes(config, filters[i], sizeof *filters) &&
            !array_extend(&config->lists[REGISTERS_FLEX], &clear, 1))
            return fail_no_memory(error);
    }
    return true;
}

bool register_config_build(struct register_config *config, const struct metric_set *set,
                           const struct gpu *gpu, struct error *error)
{
    *config = (struct register_config){0};
    if (!add_blocks(config, set, gpu, error) || !clear_unused_filters(config, set, gpu, error)) {
        register_config_free(config);
        return false;
    }
    name_config(config);
    return true;
}

void register_config_free(struct register_config *config)
{
    for (size_t list = 0; list < REGISTER_LIST_COUNT; list++)
        array_free(&config->lists[list]);
}
