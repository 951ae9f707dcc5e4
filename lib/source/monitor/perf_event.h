/* One system-wide counter of a PMU under /sys/bus/event_source/devices. */
#pragma once

#include "base/files.h"

struct perf_count {
    uint64_t count, enabled_ns;
};

struct path perf_pmu_folder(const char *sys, const char *pmu);

/* A descriptor for the event that `folder`/events names, with `more_bits` in its config; -1 with
 * errno set. */
int perf_event_open_named(const char *folder, const char *event, uint64_t more_bits);

bool perf_event_read(int fd, struct perf_count *count);

/* The one step that makes the kernel allow these counters. */
const char *perf_event_remedy(const char *proc);
