/*
 * Lets a card sleep. xe wakes it for each read of its sensors, and suspends it only after a delay
 * without any, so a monitor that reads more often would keep it awake for good.
 */
#pragma once

#include "source/device.h"

struct doze {
    int64_t next_rest_ns;  /* if the card stays idle until then; 0 while it is not idle */
    int64_t rest_until_ns; /* the card is to be left alone until then */
};

bool doze_card_is_asleep(const struct device *device);

/* After each reading. `is_idle`: the card is awake, with no work and no client. */
void doze_note(struct doze *doze, const struct device *device, bool is_idle, int64_t now_ns);
