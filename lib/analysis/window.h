/* The windows that -i lays from time zero. With no interval there is one, which never ends. */
#pragma once

#include "analysis/grouper.h"

static inline int64_t window_start(const struct row_outlet *outlet, int64_t ns)
{
    int64_t length = outlet->result.interval_ns;
    return MAX(length ? ns - ns % length : 0, outlet->from_ns);
}

static inline int64_t window_end(const struct row_outlet *outlet, int64_t ns)
{
    int64_t length = outlet->result.interval_ns;
    return length ? ns - ns % length + length : INT64_MAX;
}

static inline int64_t join_within_window(const struct grouper *grouper, int64_t ns)
{
    return window_end(grouper->outlet, ns);
}
