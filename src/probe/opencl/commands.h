/*
 * Follows each command from its call to its end, and numbers the program's events.
 *
 * The tracer holds a reference to a command's event and asks about it during the program's later
 * calls, and from a thread of its own. Event callbacks would be simpler, but a driver may run them
 * long after clFinish() has returned, by when the program may be gone.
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

/*
 * `shared`: the program has the event too. Otherwise its one reference is the tracer's.
 * `finished`: the call has waited for it.
 */
void commands_add(struct queue *queue, cl_event event, bool shared, const struct launch *launch,
                  bool finished);

/*
 * Whether the command has run, which it shows by having an end time. Asking for its status instead
 * would make Intel's driver flush the program's queue.
 */
bool event_has_run(cl_event event);

/*
 * Each sends the spans of commands that have finished. Polling looks at the front of all queues for
 * NULL, or now and then at that of `queue`. Its cost has a bound however much is pending.
 */
void commands_poll(struct queue *queue);

/* All that was enqueued before `ended_ns` is known to have ended. */
void commands_collect_queue(struct queue *queue, int64_t ended_ns);

/* `state` is what the program has learnt: CL_COMPLETE or an error. */
void commands_collect_event(cl_event event, cl_int state);

/* Collects what it can and forgets the rest, since the driver is about to be unloaded. */
void commands_leave_driver(void);

/* These stand in for the driver's functions. */
cl_int event_retain(cl_event event);
cl_int event_release(cl_event event);
cl_int event_get_info(cl_event event, cl_uint key, size_t size, void *value, size_t *size_ret);
