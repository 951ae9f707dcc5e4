/* Looks wherever a tracer could leave a mark, and makes each kind of transfer. */
#include "opencl_client.h"

static cl_uint references(cl_event event)
{
    cl_uint count = 0;
    CHECK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

static void observe_queue(cl_command_queue queue, cl_kernel kernel)
{
    cl_command_queue_properties flags;
    SHOW(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
    SHOW(flags);
    SHOW(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, 1, &flags, NULL));
    cl_queue_properties list[8];
    size_t size = 0;
    SHOW(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size));
    for (size_t i = 0; i < size / sizeof *list; i++)
        SHOW(list[i]);
    SHOW(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 1, list, NULL));

    cl_event event;
    cl_ulong ns;
    CHECK(launch(queue, kernel, NULL, &event));
    CHECK(clFinish(queue));
    CHECK(clReleaseCommandQueue(queue));
    SHOW(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ns, &ns, NULL));
    CHECK(clReleaseEvent(event));
}

static void observe_queues(cl_kernel kernel)
{
    const cl_queue_properties *const lists[] = {
        NULL,
        (cl_queue_properties[]){0},
        (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0},
        (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0},
    };
    observe_queue(new_queue(0), kernel);
    observe_queue(new_queue(CL_QUEUE_PROFILING_ENABLE), kernel);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        observe_queue(clCreateCommandQueueWithProperties(context, device, lists[i], NULL), kernel);
}

/* The driver's own references to a finished event go in their own time, so it waits for that. */
static void observe_references(void)
{
    cl_command_queue queue = new_queue(0);
    cl_event gate = clCreateUserEvent(context, NULL), event;
    SHOW(references(gate));
    CHECK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &event));
    SHOW(references(event));
    CHECK(clRetainEvent(event));
    SHOW(references(event));
    cl_ulong ns;
    SHOW(clGetEventProfilingInfo(gate, CL_PROFILING_COMMAND_END, sizeof ns, &ns, NULL));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (references(event) > 2)
        continue;
    SHOW(references(event));
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseEvent(event));
    cl_uint queue_references = 2;
    while (queue_references > 1)
        CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof queue_references,
                                    &queue_references, NULL));
}

static void observe_mistakes(cl_kernel kernel, cl_mem buffer)
{
    cl_command_queue queue = new_queue(0);
    const size_t one = 1;
    cl_event untouched = (cl_event)1;
    cl_int status;
    int item;
    SHOW(launch(NULL, kernel, NULL, &untouched));
    SHOW(untouched);
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1000000, NULL, &one, NULL, 0, NULL, NULL));
    SHOW(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &item, 2, NULL, NULL));
    SHOW(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &item, 1, &(cl_event){NULL}, NULL));
    SHOW(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1 << 20, sizeof item, &item, 0, NULL, NULL));
    SHOW(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof item, NULL, 0, NULL, NULL));
    SHOW(clEnqueueCopyBufferRect(queue, buffer, buffer, NULL, NULL, NULL, 0, 0, 0, 0, 0, NULL,
                                 NULL));
    SHOW(clEnqueueMapBuffer(queue, NULL, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL, &status));
    SHOW(status);
    SHOW(clEnqueueMigrateMemObjects(queue, 3, NULL, 0, 0, NULL, NULL));
    SHOW(clWaitForEvents(1, NULL));
    SHOW(clFinish(NULL));
    SHOW(clRetainEvent(NULL));
    SHOW(clReleaseEvent(NULL));
    SHOW(clGetEventProfilingInfo(NULL, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
    SHOW(clCreateCommandQueue(context, device, 1 << 20, &status));
    SHOW(status);
    SHOW(clCreateCommandQueueWithProperties(context, device, (cl_queue_properties[]){1, 2, 0},
                                            &status));
    SHOW(status);
    SHOW(clCreateCommandQueue(NULL, device, 0, NULL));
    SHOW(clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueNothingEXT"));
}

void observe(long count)
{
    cl_mem buffer = new_buffer();
    cl_kernel kernel = new_kernel("increment", buffer);
    for (long i = 0; i < count; i++) {
        observe_queues(kernel);
        observe_references();
        observe_mistakes(kernel, buffer);
    }
}

void transfer(long count)
{
    cl_command_queue queue = new_queue(0);
    cl_mem from = new_buffer(), to = new_buffer();
    int items[ITEMS] = {7};
    for (long i = 0; i < count; i++)
        CHECK(clEnqueueWriteBuffer(queue, from, CL_FALSE, 16, 128, items, 0, NULL, NULL));
    CHECK(clEnqueueCopyBufferRect(queue, from, to, (size_t[]){16, 0, 0}, (size_t[]){0, 0, 0},
                                  (size_t[]){8, 3, 1}, 32, 0, 16, 0, 0, NULL, NULL));
    cl_mem image = clCreateImage(
        context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT},
        &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8}, NULL, NULL);
    cl_event event;
    CHECK(clEnqueueWriteImage(queue, image, CL_FALSE, (size_t[]){1, 2, 0}, (size_t[]){3, 2, 1}, 0,
                              0, items, 0, NULL, &event));
    int *mapped = clEnqueueMapBuffer(queue, to, CL_TRUE, CL_MAP_READ, 0, 4, 1, &event, NULL, NULL);
    SHOW(*mapped);
    CHECK(clEnqueueUnmapMemObject(queue, to, mapped, 0, NULL, NULL));
    CHECK(clFinish(queue));
}
