/*
 * Puts a device's times on CLOCK_MONOTONIC. Drivers use any clock, and few can pair it with the
 * host's. But a command is stamped as queued during the call that enqueues it, so each command
 * bounds the offset from both sides.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct command_times {
    int64_t queued_ns, submitted_ns, start_ns, end_ns;
};

struct call_times {
    int64_t start_ns, end_ns;
};

/* The offset that commands got from a time of the device's on. */
struct clock_step {
    int64_t from_ns, offset_ns;
};

enum { CLOCK_STEPS = 16 };

/* A zeroed clock knows nothing yet. */
struct device_clock {
    bool known;
    int64_t offset_ns;                       /* the host's time less the device's */
    int64_t last_start_ns;                   /* the latest start so far */
    int64_t last_end_ns, last_end_offset_ns; /* the latest end so far, and the offset it got */
    uint32_t step_count;
    struct clock_step steps[CLOCK_STEPS]; /* the newest first */
};

/*
 * Converts `times` in place, all by one offset, so that durations stay the device's own. False
 * when they make no sense. `now_ns` is any time after the command's end. Commands may come in any
 * order, and keep the one in which they ran.
 */
bool device_clock_convert(struct device_clock *clock, struct command_times *times,
                          struct call_times call, int64_t now_ns);
