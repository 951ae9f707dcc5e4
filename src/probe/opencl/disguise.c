/* The calls whose answers would give the tracer away, or that it must follow. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "probe/opencl/commands.h"
#include "probe/timestamps/kernels.h"
#include "probe/timestamps/launch.h"
#include "probe/timestamps/programs.h"

static cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                                     const cl_queue_properties *properties,
                                                     cl_int *status)
{
    return queue_create_from_list(driver.clCreateCommandQueueWithProperties, context, device,
                                  properties, status);
}

static cl_command_queue create_queue_khr(cl_context context, cl_device_id device,
                                         const cl_queue_properties *properties, cl_int *status)
{
    return queue_create_from_list(driver.clCreateCommandQueueWithPropertiesKHR, context, device,
                                  properties, status);
}

static cl_int get_profiling_info(cl_event event, cl_uint key, size_t size, void *value,
                                 size_t *size_ret)
{
    cl_command_queue handle = NULL;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof handle, &handle, NULL);
    const struct queue *queue = handle ? queue_find(handle) : NULL;
    if (queue && queue->profiling_forced)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return driver.clGetEventProfilingInfo(event, key, size, value, size_ret);
}

/* An event holds its queue and context, so these four first let go of the finished ones. */
static cl_int get_queue_info(cl_command_queue queue, cl_uint key, size_t size, void *value,
                             size_t *size_ret)
{
    if (key == CL_QUEUE_REFERENCE_COUNT)
        commands_poll(NULL);
    return queue_get_info(queue, key, size, value, size_ret);
}

static cl_int get_context_info(cl_context context, cl_uint key, size_t size, void *value,
                               size_t *size_ret)
{
    if (key == CL_CONTEXT_REFERENCE_COUNT)
        commands_poll(NULL);
    return driver.clGetContextInfo(context, key, size, value, size_ret);
}

static cl_int release_queue(cl_command_queue queue)
{
    commands_poll(NULL);
    return driver.clReleaseCommandQueue(queue);
}

static cl_int release_context(cl_context context)
{
    commands_poll(NULL);
    return driver.clReleaseContext(context);
}

struct notification {
    event_callback notify;
    void *user_data;
};

/* A program may wait through a callback alone, and end as soon as that has run. */
static void CL_CALLBACK collect_and_notify(cl_event event, cl_int state, void *data)
{
    struct notification notification = *(struct notification *)data;
    free(data);
    commands_collect_event(event, state);
    commands_poll(NULL);
    notification.notify(event, state, notification.user_data);
}

static cl_int set_event_callback(cl_event event, cl_int state, event_callback notify,
                                 void *user_data)
{
    struct notification *notification =
        notify && state == CL_COMPLETE ? malloc(sizeof *notification) : NULL;
    if (!notification)
        return driver.clSetEventCallback(event, state, notify, user_data);
    *notification = (struct notification){notify, user_data};
    cl_int status = driver.clSetEventCallback(event, state, collect_and_notify, notification);
    if (status != CL_SUCCESS)
        free(notification);
    return status;
}

/* It has one event, so the driver has no times for the commands inside. */
static cl_int enqueue_command_buffer(cl_uint queue_count, const void *queues, void *buffer,
                                     cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    cl_int status =
        driver.clEnqueueCommandBufferKHR(queue_count, queues, buffer, wait_count, waits, event);
    if (status == CL_SUCCESS && !atomic_flag_test_and_set(&warned))
        channel_warn(WARN_UNTRACED_WORK,
                     "the program ran OpenCL command buffers, whose kernels and copies are "
                     "missing; --by call has the time of the buffers as a whole");
    return status;
}

#define AS_PLACE(name, ...) {#name, offsetof(struct opencl_api, name)},

static const struct place {
    const char *name;
    size_t offset;
} core_places[] = {OPENCL_CORE(AS_PLACE)}, extension_places[] = {OPENCL_EXTENSIONS(AS_PLACE)};

static const struct place *find_place(const struct place *places, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(places[i].name, name) == 0)
            return &places[i];
    return NULL;
}

/* A wrapper stands for one driver's function: the first that the program asks for. */
static void *wrap_extension(const char *name, void *address)
{
    if (!name || !address)
        return address;
    const struct place *place = find_place(extension_places, LENGTH(extension_places), name);
    if (place) {
        void **real = (void **)((char *)&driver + place->offset);
        books_lock();
        if (!*real)
            *real = address;
        books_unlock();
        if (*real == address)
            return *(void *const *)((const char *)&traced + place->offset);
    }
    launch_beware_of(name);
    if (strncmp(name, "clEnqueue", strlen("clEnqueue")) == 0 &&
        !find_place(core_places, LENGTH(core_places), name))
        channel_warn(WARN_UNTRACED_EXTENSION,
                     "the program looked up %s, which is not traced%s; any calls to it are missing",
                     name, place ? " on a second platform" : "");
    return address;
}

static void *get_extension(const char *name)
{
    return wrap_extension(name, driver.clGetExtensionFunctionAddress(name));
}

static void *get_platform_extension(cl_platform_id platform, const char *name)
{
    return wrap_extension(name, driver.clGetExtensionFunctionAddressForPlatform(platform, name));
}

const struct opencl_api disguised = {
    .clCreateCommandQueue = queue_create,
    .clCreateCommandQueueWithProperties = create_queue_with_properties,
    .clCreateCommandQueueWithPropertiesKHR = create_queue_khr,
    .clGetCommandQueueInfo = get_queue_info,
    .clReleaseCommandQueue = release_queue,
    .clGetContextInfo = get_context_info,
    .clReleaseContext = release_context,
    .clRetainEvent = event_retain,
    .clReleaseEvent = event_release,
    .clSetEventCallback = set_event_callback,
    .clEnqueueCommandBufferKHR = enqueue_command_buffer,
    .clGetEventInfo = event_get_info,
    .clGetEventProfilingInfo = get_profiling_info,
    .clGetExtensionFunctionAddress = get_extension,
    .clGetExtensionFunctionAddressForPlatform = get_platform_extension,

    .clBuildProgram = program_build,
    .clRetainProgram = program_retain,
    .clReleaseProgram = program_release,
    .clCreateKernel = kernel_create,
    .clCreateKernelsInProgram = kernel_create_all,
    .clCloneKernel = kernel_clone,
    .clRetainKernel = kernel_retain,
    .clReleaseKernel = kernel_release,
    .clSetKernelArg = kernel_set_argument,
    .clSetKernelArgSVMPointer = kernel_set_svm_pointer,
    .clSetKernelArgMemPointerINTEL = kernel_set_usm_pointer,
    .clSetKernelExecInfo = kernel_set_execution,
    .clEnqueueNDRangeKernel = launch_range,
    .clEnqueueTask = launch_task,
};
