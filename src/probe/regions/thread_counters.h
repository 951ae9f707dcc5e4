/* One thread's CPU counters. They run for as long as it lives, and a region takes differences. */
#pragma once

#include "wire/span.h"

struct thread_counters;
struct counter_snapshot;

/* Whether the recorder asked for any. */
bool thread_counters_wanted(void);

/* Opens the one and allocates the other, for free(), where NULL. Without memory they stay NULL. */
void thread_counters_begin(struct thread_counters **counters, struct counter_snapshot **start);

/* Gives `span` what was counted since `start`, which lasts until the next call. */
void thread_counters_end(struct thread_counters *counters, const struct counter_snapshot *start,
                         struct span *span);

void thread_counters_close(struct thread_counters *counters);
