/*
 * Follows each command from its call to its end, and numbers the program's events.
 *
 * The tracer holds a reference to a command's event and asks about it during the program's later
 * calls. Event callbacks would be simpler, but a driver may run them long after clFinish() has
 * returned, by when the program may be gone.
 */
#pragma once

#include "probe/opencl/queues.h"

struct launch {
    enum span_kind kind;
    span_name name, origin;
    uint32_t thread;
    uint64_t id, bytes;
    struct call_times call;
};

uint64_t event_next_id(void);

/* 0 for an event that the tracer did not see made. */
uint64_t event_id(cl_event event);

void event_add_user(cl_event event, uint64_t id);

/* `shared`: the program has the event too. Otherwise its one reference is the tracer's. */
void commands_add(struct queue *queue, cl_event event, bool shared, const struct launch *launch,
                  bool finished);

/*
 * Each sends the spans of commands that have finished. Polling looks at the front of `queue`, or of
 * all queues for NULL, and costs little however much is pending.
 */
void commands_poll(struct queue *queue);
void commands_collect_queue(struct queue *queue);
void commands_collect_event(cl_event event);

/* These stand in for the driver's functions. */
cl_int event_retain(cl_event event);
cl_int event_release(cl_event event);
cl_int event_get_info(cl_event event, cl_uint key, size_t size, void *value, size_t *size_ret);
