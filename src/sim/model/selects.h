/* The registers that say which event each counter counts. They keep their values between streams.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FLEX_REGISTERS = 7,
    FIRST_FLEX_COUNTER = 7, /* each flex register serves two counters */
    PEC_BANKS = 4,
    PEC_BANK_COUNTERS = 32,
    MEDIA_BANKS = 3,
    MEDIA_COUNTERS = 8,
};

struct select {
    uint32_t value;
    bool written;
};

enum {
    FIRST_PEC_SELECT = FLEX_REGISTERS,
    FIRST_MEDIA_SELECT = FIRST_PEC_SELECT + PEC_BANKS * PEC_BANK_COUNTERS,
    SELECT_COUNT = FIRST_MEDIA_SELECT + MEDIA_BANKS * MEDIA_COUNTERS,
};

struct selects {
    struct select items[SELECT_COUNT];
};

bool selects_is_flex(uint32_t address);

/* Any other register is passed over. */
void selects_write(struct selects *selects, uint32_t address, uint32_t value);

/* Takes over the registers that `config` writes, and keeps the rest. */
void selects_load(struct selects *selects, const struct selects *config);

/* These are false for a counter that nothing has programmed. */
bool selects_flex(const struct selects *selects, unsigned counter, uint32_t *selector);
bool selects_pec(const struct selects *selects, unsigned counter, uint32_t *event);

/* From Xe2 on. The first bank is that of the unit without engines, and then come the slices'. */
bool selects_media(const struct selects *selects, unsigned bank, unsigned counter, uint32_t *event);
