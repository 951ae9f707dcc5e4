/*
 * Reads back the buffers of finished launches and sends their summaries. It has a thread and queues
 * of its own: some drivers make even a "non-blocking" read wait for the kernel before it.
 */
#pragma once

#include <sys/queue.h>

#include "probe/timestamps/twin.h"

struct stamped_launch {
    struct subject *subject;
    struct twin twin; /* for its clock and points; it holds no reference */
    struct stamp_shape shape;
    int64_t enqueued_ns;
    cl_context context;
    cl_device_id device;
    cl_mem buffer; /* the collector takes over a reference to these two */
    cl_event event;
    TAILQ_ENTRY(stamped_launch) link;
};

/* A copy, which must go to one of the next two. NULL when too much is waiting already. */
struct stamped_launch *collector_admit(const struct stamped_launch *wanted);

void collector_follow(struct stamped_launch *launch);
void collector_cancel(struct stamped_launch *launch);

/* Reads back what it can and forgets the rest, since the driver is about to be unloaded. */
void collector_leave_driver(void);
