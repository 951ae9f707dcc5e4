/* The memory that CUPTI borrows for its records. */
#pragma once

#include "nvidia/common/cupti_calls.h"

bool buffers_register(struct refusal *refusal);

/* CUPTI borrows one as it enqueues work, except for the kernels of a graph's loops and branches. */
bool buffers_are_lent(void);

/*
 * CUPTI keeps a buffer while any work in it is unfinished, which on a busy GPU is always. This
 * sends the records that a flush has completed in such buffers.
 */
void buffers_send_completed(void);
