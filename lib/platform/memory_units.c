#include "platform/memory_units.h"

#include "base/array.h"
#include "base/bytes.h"

enum { BANKS_PER_NODE = 4, NODES_PER_COPY_ENGINE = 2 };

/* A fact that is 0 is not fixed by the die. */
static const struct die {
    uint16_t first_pci_id, last_pci_id;
    uint8_t l3_banks; /* when none is fused off */
    uint8_t sqidis;
} dies[] = {
    {0x6420, 0x64b0, 8, 0},  /* Lunar Lake */
    {0xe202, 0xe216, 24, 0}, /* Battlemage G21 */
    {0xb090, 0xb0a0, 0, 2},  /* the small Panther Lake */
    {0xfd80, 0xfd81, 0, 2},  /* Wildcat Lake */
    {0xd740, 0xd745, 0, 2},  /* Nova Lake S */
};

static struct die die_of(uint32_t pci_id)
{
    for (const struct die *die = dies; die < dies + LENGTH(dies); die++)
        if (pci_id >= die->first_pci_id && pci_id <= die->last_pci_id)
            return *die;
    return (struct die){0};
}

static uint32_t count_groups(uint64_t mask, unsigned int group_bits)
{
    uint32_t count = 0;
    for (; mask; mask >>= group_bits)
        count += (mask & low_bits(group_bits)) != 0;
    return count;
}

struct memory_units memory_units_of(const struct gpu *gpu)
{
    if (!gpu->platform || gpu->platform->generation < GENERATION_XE2)
        return (struct memory_units){0};
    struct die die = die_of(gpu->pci_id);
    uint64_t banks = gpu->l3_bank_mask;
    /* A recording may hold only their number, which tells where they are if none is missing. */
    if (!banks && die.l3_banks && gpu->l3_banks == die.l3_banks)
        banks = low_bits(die.l3_banks);
    uint32_t nodes = count_groups(banks, BANKS_PER_NODE);
    return (struct memory_units){
        .l3_nodes = nodes,
        .sqidis = die.sqidis ? die.sqidis : nodes,
        .copy_engines = count_groups(banks, BANKS_PER_NODE * NODES_PER_COPY_ENGINE),
    };
}
