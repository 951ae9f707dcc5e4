/*
 * Treats a layer as Khronos' loader does from v2026.05.29 on: it starts it only through
 * clInitLayerWithProperties, and ends it before the driver goes. It does so twice, as for a program
 * that opens libOpenCL again. Its driver has one command, which ends unseen by the layer.
 */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/clock.h"
#include "probe/opencl/layer.h"

static _Atomic bool is_loaded;
static _Atomic int events_held;
static _Atomic cl_ulong end_ns;
static char object;

static void require(bool holds)
{
    if (!holds)
        abort();
}

static cl_int enqueue(cl_command_queue queue, cl_event *event)
{
    require(is_loaded && queue);
    *event = (cl_event)&object;
    events_held++;
    return CL_SUCCESS;
}

static cl_int retain(cl_event event)
{
    require(is_loaded && event);
    events_held++;
    return CL_SUCCESS;
}

static cl_int release(cl_event event)
{
    require(is_loaded && event);
    events_held--;
    return CL_SUCCESS;
}

static cl_int get_time(cl_event event, cl_uint key, size_t size, void *value, size_t *size_ret)
{
    (void)event, (void)key, (void)size, (void)size_ret;
    require(is_loaded);
    *(cl_ulong *)value = end_ns;
    return end_ns ? CL_SUCCESS : CL_PROFILING_INFO_NOT_AVAILABLE;
}

static cl_int know_nothing(void)
{
    return CL_INVALID_VALUE;
}

#define ENTRY_POINT(name) ((typeof(name) *)dlsym(library, #name))

static void load_and_run(void *library)
{
    const cl_icd_dispatch *layer, table = {.clEnqueueMarker = enqueue,
                                           .clRetainEvent = retain,
                                           .clReleaseEvent = release,
                                           .clGetEventProfilingInfo = get_time,
                                           .clGetCommandQueueInfo = (void *)know_nothing,
                                           .clGetDeviceInfo = (void *)know_nothing};
    is_loaded = true;
    require(ENTRY_POINT(clInitLayerWithProperties)(sizeof table / sizeof(void *), &table,
                                                   &(cl_uint){0}, &layer, NULL) == CL_SUCCESS);
    cl_event event;
    end_ns = 0;
    layer->clEnqueueMarker((cl_command_queue)&object, &event);
    layer->clReleaseEvent(event);
    end_ns = (cl_ulong)clock_now_ns();
    require(ENTRY_POINT(clDeinitLayer)() == CL_SUCCESS && events_held == 0);
    is_loaded = false;
}

int main(void)
{
    void *library = dlopen(getenv("OPENCL_LAYERS"), RTLD_NOW);
    load_and_run(library);
    load_and_run(library);
    return 0;
}
