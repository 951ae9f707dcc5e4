/* Counts one kernel launch at a time, which CUPTI replays until it has every counter. */
#pragma once

#include "nvidia/cuda/kernel_counters.h"

/* The caller lets only one thread in at a time, from begin to end. */
bool range_begin(CUcontext context, struct refusal *refusal);

/* Sets the span's counters, which last until the next range, and gives the kernel's duration. */
bool range_end(struct span *span, int64_t *duration_ns, struct refusal *refusal);

/* Lets go of the counters, if this context has them. */
void range_leave(CUcontext context);
