#include "probe/opencl/queues.h"

#include <string.h>

#include "probe/opencl/names.h"

static struct handle_table queues, devices;
static uint32_t queue_count;

struct queue *queue_find(cl_command_queue handle)
{
    books_lock();
    struct queue *queue = handles_find(&queues, handle);
    books_unlock();
    return queue;
}

/* `properties` is the program's list, where profiling was forced and it gave one. */
static struct queue *add_queue(cl_command_queue handle, bool forced,
                               const cl_queue_properties *properties)
{
    cl_device_id id = NULL;
    cl_command_queue_properties flags = 0;
    driver.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof id, &id, NULL);
    driver.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    span_name name = device_name(id), address = device_address_name(id);
    if (flags & CL_QUEUE_ON_DEVICE)
        channel_warn(WARN_UNTRACED_WORK, "the program made an OpenCL queue on the device; the "
                                         "kernels that other kernels enqueue there are missing");

    books_lock();
    struct device *device = handles_find_or_add(&devices, id, sizeof *device);
    struct queue *queue = device ? handles_find_or_add(&queues, handle, sizeof *queue) : NULL;
    if (queue) {
        if (TAILQ_EMPTY(&queue->pending))
            TAILQ_INIT(&queue->pending);
        queue->number = ++queue_count;
        queue->device = device;
        queue->device_name = name;
        queue->device_address = address;
        queue->out_of_order = flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        queue->profiling_forced = forced;
        queue->property_count = properties ? properties_length(properties) + 1 : 0;
        if (properties)
            memcpy(queue->properties, properties, queue->property_count * sizeof *properties);
    }
    books_unlock();
    return queue;
}

struct queue *queue_find_or_add(cl_command_queue handle)
{
    struct queue *queue = queue_find(handle);
    return queue ? queue : add_queue(handle, false, NULL);
}

size_t properties_length(const cl_queue_properties *properties)
{
    size_t length = 0;
    while (properties && properties[length])
        length += 2;
    return length;
}

static bool should_force(cl_command_queue_properties flags)
{
    return channel_active() && !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

/* When the driver refuses profiling, the program gets the answer to what it asked for. */
cl_command_queue queue_create(cl_context context, cl_device_id device,
                              cl_command_queue_properties flags, cl_int *status)
{
    cl_command_queue handle = NULL;
    if (should_force(flags))
        handle =
            driver.clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, status);
    bool forced = handle;
    if (!forced)
        handle = driver.clCreateCommandQueue(context, device, flags, status);
    if (handle)
        add_queue(handle, forced, NULL);
    return handle;
}

static bool add_profiling(cl_queue_properties changed[QUEUE_PROPERTIES_MAX],
                          const cl_queue_properties *properties)
{
    size_t length = properties_length(properties), flags_at = length;
    if (length + 3 > QUEUE_PROPERTIES_MAX)
        return false;
    for (size_t i = 0; i < length; i++) {
        changed[i] = properties[i];
        if (i % 2 == 0 && properties[i] == CL_QUEUE_PROPERTIES)
            flags_at = i;
    }
    if (!should_force(changed[flags_at + 1]))
        return false;
    changed[flags_at] = CL_QUEUE_PROPERTIES;
    changed[flags_at + 1] |= CL_QUEUE_PROFILING_ENABLE;
    return true;
}

cl_command_queue queue_create_from_list(queue_maker *make, cl_context context, cl_device_id device,
                                        const cl_queue_properties *properties, cl_int *status)
{
    cl_queue_properties changed[QUEUE_PROPERTIES_MAX] = {0};
    cl_command_queue handle =
        add_profiling(changed, properties) ? make(context, device, changed, status) : NULL;
    bool forced = handle;
    if (!forced)
        handle = make(context, device, properties, status);
    if (handle)
        add_queue(handle, forced, forced ? properties : NULL);
    return handle;
}

static cl_int get_own_list(const struct queue *queue, size_t size, void *value, size_t *size_ret)
{
    size_t needed = queue->property_count * sizeof *queue->properties;
    if (value && size < needed)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, queue->properties, needed);
    if (size_ret)
        *size_ret = needed;
    return CL_SUCCESS;
}

cl_int queue_get_info(cl_command_queue handle, cl_uint key, size_t size, void *value,
                      size_t *size_ret)
{
    const struct queue *queue = queue_find(handle);
    bool forced = queue && queue->profiling_forced;
    if (forced && key == CL_QUEUE_PROPERTIES_ARRAY) {
        /* A driver older than OpenCL 3.0 refuses the question. */
        cl_int status = driver.clGetCommandQueueInfo(handle, key, 0, NULL, &(size_t){0});
        return status == CL_SUCCESS ? get_own_list(queue, size, value, size_ret) : status;
    }
    cl_int status = driver.clGetCommandQueueInfo(handle, key, size, value, size_ret);
    if (forced && key == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value)
        *(cl_command_queue_properties *)value &= ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE;
    return status;
}
