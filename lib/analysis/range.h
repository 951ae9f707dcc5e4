/* A stretch of the CPU's clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An open end is INT64_MIN or INT64_MAX. */
struct range {
    int64_t from_ns, to_ns;
};

#define RANGE_OF_ALL ((struct range){INT64_MIN, INT64_MAX})

static inline bool range_has(struct range range, int64_t ns)
{
    return ns >= range.from_ns && ns < range.to_ns;
}
