#include "sim/model/selects.h"

#include "base/array.h"

enum { SELECTOR_BITS = 12, SELECT_STRIDE = 8 };

/* In the order of `struct selects`. */
static const struct bank {
    uint32_t address, count;
} banks[] = {
    {0xe458, 1},
    {0xe558, 1},
    {0xe658, 1},
    {0xe758, 1},
    {0xe45c, 1},
    {0xe55c, 1},
    {0xe65c, 1},
    {0x13000, PEC_BANK_COUNTERS},
    {0x13300, PEC_BANK_COUNTERS},
    {0x13500, PEC_BANK_COUNTERS},
    {0x13700, PEC_BANK_COUNTERS},
    {0x393200, MEDIA_COUNTERS},
    {0x394200, MEDIA_COUNTERS},
    {0x394a00, MEDIA_COUNTERS},
};

/* SELECT_COUNT for any other register. */
static unsigned index_of(uint32_t address)
{
    unsigned first = 0;
    for (const struct bank *bank = banks; bank < banks + LENGTH(banks); first += bank++->count) {
        uint32_t offset = address - bank->address;
        if (offset % SELECT_STRIDE == 0 && offset / SELECT_STRIDE < bank->count)
            return first + offset / SELECT_STRIDE;
    }
    return SELECT_COUNT;
}

bool selects_is_flex(uint32_t address)
{
    return index_of(address) < FLEX_REGISTERS;
}

void selects_write(struct selects *selects, uint32_t address, uint32_t value)
{
    unsigned index = index_of(address);
    if (index < SELECT_COUNT)
        selects->items[index] = (struct select){value, true};
}

void selects_load(struct selects *selects, const struct selects *config)
{
    for (unsigned i = 0; i < SELECT_COUNT; i++)
        if (config->items[i].written)
            selects->items[i] = config->items[i];
}

static bool read_select(const struct selects *selects, unsigned index, uint32_t *value)
{
    *value = selects->items[index].value;
    return selects->items[index].written;
}

bool selects_flex(const struct selects *selects, unsigned counter, uint32_t *selector)
{
    unsigned place = counter - FIRST_FLEX_COUNTER;
    if (place >= 2 * FLEX_REGISTERS || !read_select(selects, place / 2, selector))
        return false;
    *selector = *selector >> place % 2 * SELECTOR_BITS & ((1U << SELECTOR_BITS) - 1);
    return true;
}

/* The upper 32 counters have a register in each of three banks, which Intel's sets write alike. */
bool selects_pec(const struct selects *selects, unsigned counter, uint32_t *event)
{
    unsigned index = FIRST_PEC_SELECT + counter;
    if (!read_select(selects, index, event))
        return false;
    while (counter >= PEC_BANK_COUNTERS && (index += PEC_BANK_COUNTERS) < FIRST_MEDIA_SELECT)
        if (selects->items[index].value != *event)
            return false;
    return true;
}

bool selects_media(const struct selects *selects, unsigned bank, unsigned counter, uint32_t *event)
{
    return read_select(selects, FIRST_MEDIA_SELECT + bank * MEDIA_COUNTERS + counter, event);
}
