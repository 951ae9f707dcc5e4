#include "sim/preload/config.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "sim/model/random.h"

enum { FOR_EVER = UINT16_MAX, RPM_CONFIG1 = 0xd04 };

/* Versions run from `since` to just before `until`. xe has numbers of its own for some. */
static const struct range {
    enum register_list list;
    uint32_t first, last;
    uint16_t since, until, xe_since;
} ranges[] = {
    {LIST_BOOLEAN, 0x2710, 0x272c, GEN9, GEN12, 0},
    {LIST_BOOLEAN, 0x2740, 0x275c, GEN9, GEN12, 0},
    {LIST_BOOLEAN, 0x2770, 0x27ac, GEN9, GEN12, 0},
    {LIST_BOOLEAN, 0x2b2c, 0x2b2c, GEN12, FOR_EVER, 0},
    {LIST_BOOLEAN, 0xd900, 0xd97c, GEN12, FOR_EVER, 0},
    {LIST_BOOLEAN, 0xdc00, 0xdc44, GEN12, FOR_EVER, 0},
    {LIST_BOOLEAN, 0xdc48, 0xdc48, XE_HPG, FOR_EVER, GEN12},
    {LIST_BOOLEAN, 0xdd00, 0xdd48, XE_HPG, FOR_EVER, GEN12},
    {LIST_BOOLEAN, 0x393000, 0x39307c, XE_LPG, FOR_EVER, GEN12},
    {LIST_BOOLEAN, 0x393200, 0x39323c, XE_LPG, FOR_EVER, GEN12},
    {LIST_MUX, 0x91b8, 0x91cc, GEN9, GEN12, 0},
    {LIST_MUX, 0x91c8, 0x91dc, GEN11, GEN12, 0},
    {LIST_MUX, 0x9800, 0x9888, GEN9, GEN12, 0},
    {LIST_MUX, 0xe180, 0xe180, GEN9, GEN12, 0},
    {LIST_MUX, 0xd00, 0xd2c, GEN9, GEN12, 0},
    {LIST_MUX, 0x20cc, 0x20cc, GEN9, XE_LPG, 0},
    {LIST_MUX, 0xd00, 0xd04, GEN12, XE2, 0},
    {LIST_MUX, 0xd0c, 0xd2c, GEN12, XE2, 0},
    {LIST_MUX, 0x9840, 0x9840, GEN12, XE2, 0},
    {LIST_MUX, 0x9884, 0x9888, GEN12, XE2, 0},
    {LIST_MUX, 0x38d100, 0x38d114, XE_LPG, XE2, 0},
    {LIST_MUX, 0x5194, 0x5194, XE2, FOR_EVER, 0},
    {LIST_MUX, 0x8704, 0x8704, XE2, FOR_EVER, 0},
    {LIST_MUX, 0xb1bc, 0xb1bc, XE2, FOR_EVER, 0},
    {LIST_MUX, 0xd0e0, 0xd0f4, XE2, FOR_EVER, 0},
    {LIST_MUX, 0xe18c, 0xe18c, XE2, FOR_EVER, 0},
    {LIST_MUX, 0xe590, 0xe590, XE2, FOR_EVER, 0},
    {LIST_MUX, 0x13000, 0x137fc, XE2, FOR_EVER, 0},
    {LIST_MUX, 0x394200, 0x39423c, XE2, FOR_EVER, 0},
    {LIST_MUX, 0x394a00, 0x394a3c, XE2, FOR_EVER, 0},
};

static bool is_selector(const struct gpu *gpu, enum register_list lists, uint32_t address)
{
    unsigned version = gpu_chip(gpu)->version;
    for (const struct range *range = ranges; range < ranges + LENGTH(ranges); range++) {
        unsigned since = gpu->driver == SIM_XE && range->xe_since ? range->xe_since : range->since;
        if (range->list & lists && version >= since && version < range->until &&
            address >= range->first && address <= range->last)
            return true;
    }
    return false;
}

int config_add_registers(struct oa_config *config, const struct gpu *gpu, enum register_list lists,
                         uint64_t pairs_address, uint32_t count)
{
    const uint32_t(*pairs)[2] = user_pointer(pairs_address);
    if (count && !pairs)
        return -EFAULT;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t address = pairs[i][0], value = pairs[i][1];
        selects_write(&config->selects, address, value);
        if (lists & LIST_FLEX && selects_is_flex(address))
            continue;
        if (!is_selector(gpu, lists, address))
            return -EINVAL;
        config->selects_signals |= address != RPM_CONFIG1;
        config->fingerprint += (uint32_t)random_at(address, value);
    }
    return 0;
}

bool config_uuid_is_valid(const char uuid[UUID_LENGTH])
{
    static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    for (size_t i = 0; i < UUID_LENGTH; i++)
        if (shape[i] == '-' ? uuid[i] != '-' : !isxdigit((unsigned char)uuid[i]))
            return false;
    return true;
}

/* The modes are set outright: the umask is the caller's, and another user may remove the config. */
static int publish(const struct gpu *gpu, const char *uuid, unsigned id)
{
    char path[PATH_MAX];
    machine_path(path, "%s/metrics/%s", gpu->card_path, uuid);
    if (mkdir(path, 0777) < 0 || chmod(path, 0777) < 0)
        return errno == EEXIST ? -EADDRINUSE : -errno;
    machine_path(path, "%s/metrics/%s/id", gpu->card_path, uuid);
    int fd = NEXT(openat)(AT_FDCWD, path, O_WRONLY | O_CREAT | O_CLOEXEC, 0444);
    if (fd < 0)
        return -errno;
    int result = fchmod(fd, 0444) == 0 && dprintf(fd, "%u\n", id) > 0 ? 0 : -errno;
    close(fd);
    return result;
}

int config_store(struct gpu *gpu, const struct oa_config *config, const char uuid[UUID_LENGTH])
{
    unsigned id = gpu->driver == SIM_I915 ? 2 : 1;
    while (config_find(gpu, id))
        id++;
    if (id >= MAX_CONFIGS)
        return -ENOMEM;
    struct oa_config named = *config;
    memcpy(named.uuid, uuid, UUID_LENGTH);
    int result = publish(gpu, named.uuid, id);
    if (result < 0)
        return result;
    gpu->configs[id] = named;
    return (int)id;
}

int config_remove(struct gpu *gpu, uint64_t id)
{
    if (!config_find(gpu, id))
        return -ENOENT;
    char path[PATH_MAX];
    unlink(machine_path(path, "%s/metrics/%s/id", gpu->card_path, gpu->configs[id].uuid));
    rmdir(machine_path(path, "%s/metrics/%s", gpu->card_path, gpu->configs[id].uuid));
    gpu->configs[id] = (struct oa_config){0};
    return 0;
}

const struct oa_config *config_find(const struct gpu *gpu, uint64_t id)
{
    return id < MAX_CONFIGS && gpu->configs[id].uuid[0] ? &gpu->configs[id] : NULL;
}
