/* Puts the ticks of a device's counter, which may be narrow and wrap, near the host's time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Start with the first two members set. */
struct tick_clock {
    double tick_ns;
    unsigned int bits; /* that are valid */

    bool is_paired;
    uint64_t paired_ticks;
    int64_t paired_ns;
};

/* The counter showed `ticks` at that time of CLOCK_MONOTONIC. */
void tick_clock_pair(struct tick_clock *clock, uint64_t ticks, int64_t ns);

/* Of the times at which a paired clock shows `ticks`, that nearest to `near_ns`. */
int64_t tick_clock_time(const struct tick_clock *clock, uint64_t ticks, int64_t near_ns);

/* From one reading to a later one, with less than a wrap between them. */
int64_t tick_clock_elapsed_ns(const struct tick_clock *clock, uint64_t from, uint64_t to);
