/* Which processes exist, without listing all of /proc at every look. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

/* A zeroed census has not begun. */
struct pid_census {
    ARRAY(uint32_t) pids; /* in order; one that has ended may stay for some seconds */
    bool has_changed;     /* in the last update */
    int64_t listed_ns;
    uint32_t newest, newest_before; /* the kernel's, at the last two updates; 0: unknown */
};

bool pid_census_update(struct pid_census *census, const char *proc, int64_t now_ns,
                       struct error *error);

/* For qsort() and bsearch(). */
int pid_compare(const void *left, const void *right);
