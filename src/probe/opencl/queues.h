/* The program's command queues. The tracer turns profiling on in each, and hides that it did. */
#pragma once

#include <sys/queue.h>

#include "probe/channel/channel.h"
#include "probe/common/device_clock.h"
#include "probe/common/handles.h"
#include "probe/opencl/api.h"

enum { QUEUE_PROPERTIES_MAX = 32 };

struct device {
    struct handle_entry entry;
    struct device_clock clock;
};

/*
 * Never freed, since a queue's events can outlive the program's hold on it. A new queue at the
 * same address takes it over.
 */
struct queue {
    struct handle_entry entry;
    uint32_t number;
    struct device *device;
    span_name device_name, device_address;
    bool out_of_order;

    bool profiling_forced;
    /* The list as the program gave it, with its closing zero; empty if it gave none. */
    cl_queue_properties properties[QUEUE_PROPERTIES_MAX];
    size_t property_count;

    /* commands.c looks after the rest. */
    TAILQ_HEAD(, command) pending;
    size_t pending_count;
    int64_t ended_ns; /* what was enqueued before this has ended, perhaps in failure */
    LIST_ENTRY(queue) busy_link;
};

/* NULL for a handle that the tracer has not met. */
struct queue *queue_find(cl_command_queue handle);

/* For a handle that is known to be valid. NULL when memory runs out. */
struct queue *queue_find_or_add(cl_command_queue handle);

/* The entries of a property list before its closing zero. */
size_t properties_length(const cl_queue_properties *properties);

typedef cl_command_queue queue_maker(cl_context context, cl_device_id device,
                                     const cl_queue_properties *properties, cl_int *status);

/* These stand in for the driver's functions. */
cl_command_queue queue_create(cl_context context, cl_device_id device,
                              cl_command_queue_properties flags, cl_int *status);
cl_command_queue queue_create_from_list(queue_maker *make, cl_context context, cl_device_id device,
                                        const cl_queue_properties *properties, cl_int *status);
cl_int queue_get_info(cl_command_queue handle, cl_uint key, size_t size, void *value,
                      size_t *size_ret);
