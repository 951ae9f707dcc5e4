/* What the counters missed. */
#pragma once

#include <stdint.h>

struct losses {
    uint64_t reports; /* times that the hardware dropped reports; the sums are whole all the same */
    uint64_t buffers; /* holes */
    uint64_t pauses;  /* those of them for which the counters were off; the rest are overflows */
};

static inline void losses_add(struct losses *losses, struct losses more)
{
    losses->reports += more.reports;
    losses->buffers += more.buffers;
    losses->pauses += more.pauses;
}
