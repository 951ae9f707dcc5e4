/*
 * Lets a card sleep. Its driver wakes it for each read of its sensors, and suspends it only after a
 * delay without any, so a monitor that reads more often would keep it awake for good.
 */
#pragma once

#include "base/value.h"
#include "source/device.h"

struct doze {
    int64_t next_rest_ns;  /* if the card stays idle until then; 0 while it is not idle */
    int64_t rest_until_ns; /* the card's files are to be left alone until then */
};

/* 0 or 100; unknown where the kernel does not say. Asking does not wake it. */
struct value doze_asleep_percent(const struct device *device);

/* After each reading. `is_idle`: the card is awake, with no work and no client. */
void doze_note(struct doze *doze, const struct device *device, bool is_idle, int64_t now_ns);
