/* A hybrid CPU has a PMU for each kind of core, and an event counts on one kind alone. */
#pragma once

#include "wire/cpu_events.h"

enum { CORE_KINDS_MAX = 4 };

/* Gives what perf_event_attr.config must be for each PMU that has to count, and their number. */
size_t core_kinds_configure(const struct cpu_event *event, uint64_t configs[CORE_KINDS_MAX]);
