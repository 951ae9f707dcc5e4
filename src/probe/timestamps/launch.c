#include "probe/timestamps/launch.h"

#include "base/array.h"
#include "base/clock.h"
#include "probe/timestamps/collector.h"
#include "probe/timestamps/kernels.h"

enum { RECORDS_MAX = 1 << 18 };

struct request {
    cl_command_queue queue;
    bool is_task;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
};

static atomic_bool arguments_may_be_unseen;

void launch_beware_of(const char *function)
{
    if (strncmp(function, "clSetKernel", strlen("clSetKernel")) == 0)
        arguments_may_be_unseen = true;
}

static cl_int enqueue(const struct request *request, cl_kernel kernel, cl_event *event)
{
    if (request->is_task)
        return driver.clEnqueueTask(request->queue, kernel, request->wait_count, request->waits,
                                    event);
    return driver.clEnqueueNDRangeKernel(request->queue, kernel, request->dimensions,
                                         request->offset, request->global, request->local,
                                         request->wait_count, request->waits, event);
}

static bool has_work(const struct request *request)
{
    bool has_items =
        request->global && request->dimensions >= 1 && request->dimensions <= PROBE_DIMENSIONS;
    for (cl_uint i = 0; has_items && i < request->dimensions; i++)
        has_items = request->global[i] > 0;
    return has_items;
}

/* Where the driver chooses the local size, there is room for any choice. */
static struct stamp_shape shape_of(const struct request *request,
                                   const struct probed_kernel *kernel, cl_device_id device)
{
    size_t groups = 1, items = 1, items_max = 1;
    driver.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof items_max, &items_max,
                           NULL);
    for (cl_uint i = 0; i < request->dimensions; i++) {
        size_t global = request->global[i], local = request->local ? request->local[i] : 0;
        groups *= MIN((global - 1) / MAX(local, 1) + 1, RECORDS_MAX);
        items = MIN(items * MIN(local ? local : global, items_max), items_max);
    }
    size_t per_thread = kernel->twin.clock->items_per_thread;
    size_t threads = per_thread ? (items - 1) / per_thread + 1 : 1;
    return (struct stamp_shape){MIN(groups, RECORDS_MAX / threads), threads,
                                kernel->twin.points.count};
}

/* Filled from the host as it is made, so the program's queue gets no command but the kernel. */
static cl_mem make_buffer(cl_context context, struct stamp_shape shape)
{
    size_t size = stamp_buffer_size(shape);
    uint64_t *words = calloc(1, size);
    if (!words)
        return NULL;
    words[STAMP_HEADER_SLOTS] = shape.slots;
    words[STAMP_HEADER_THREADS] = shape.threads;
    cl_mem buffer =
        driver.clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, words, NULL);
    free(words);
    return buffer;
}

static bool enqueue_twin(const struct request *request, struct probed_kernel *kernel,
                         struct stamped_launch *launch)
{
    launch->buffer = make_buffer(launch->context, launch->shape);
    if (!launch->buffer)
        return false;
    if (driver.clSetKernelArg(kernel->twin_kernel, kernel->buffer_index, sizeof(cl_mem),
                              &launch->buffer) != CL_SUCCESS ||
        enqueue(request, kernel->twin_kernel, &launch->event) != CL_SUCCESS) {
        driver.clReleaseMemObject(launch->buffer);
        return false;
    }
    if (request->event) {
        driver.clRetainEvent(launch->event);
        *request->event = launch->event;
    }
    return true;
}

/* NULL when it is launched; else a note, should the original then be launched. */
static const char *probe(const struct request *request, struct probed_kernel *kernel)
{
    struct stamped_launch wanted = {
        .subject = kernel->subject, .twin = kernel->twin, .enqueued_ns = clock_now_ns()};
    driver.clGetCommandQueueInfo(request->queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                 &wanted.context, NULL);
    driver.clGetCommandQueueInfo(request->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                 &wanted.device, NULL);
    wanted.shape = shape_of(request, kernel, wanted.device);
    struct stamped_launch *launch = collector_admit(&wanted);
    if (!launch)
        return "some launches ran untouched: too many others were waiting to be read back";
    if (!enqueue_twin(request, kernel, launch)) {
        collector_cancel(launch);
        return "some launches ran untouched: the driver refused them with probes, which take "
               "memory and registers; try a smaller work-group";
    }
    collector_follow(launch);
    return NULL;
}

static const char *probe_if_possible(const struct request *request, struct probed_kernel *kernel)
{
    if (!kernel->twin_kernel || !has_work(request) || !subject_wants_launch(kernel->subject))
        return "";
    if (arguments_may_be_unseen)
        return UNTOUCHED "the program can set arguments through an extension that gpuprof "
                         "does not follow";
    /* The buffer is an argument of the twin, and the program may launch from two threads. */
    if (atomic_flag_test_and_set(&kernel->is_launching))
        return "some launches ran untouched: another thread was launching the same cl_kernel";
    const char *note = probe(request, kernel);
    atomic_flag_clear(&kernel->is_launching);
    return note;
}

static cl_int launch(const struct request *request, cl_kernel handle)
{
    struct probed_kernel *kernel = kernels_find(handle);
    if (!kernel)
        return enqueue(request, handle, request->event);
    /* Once the launch is made, its callbacks may release the kernel. */
    kernel_retain(handle);
    const char *note = probe_if_possible(request, kernel);
    cl_int status = note ? enqueue(request, handle, request->event) : CL_SUCCESS;
    if (status == CL_SUCCESS) {
        subject_note(kernel->subject, kernel->twin.note);
        if (note && *note)
            subject_note(kernel->subject, note);
    }
    kernel_release(handle);
    return status;
}

cl_int launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                    const size_t *offset, const size_t *global, const size_t *local,
                    cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    return launch(&(struct request){queue, false, dimensions, offset, global, local, wait_count,
                                    waits, event},
                  kernel);
}

cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                   const cl_event *waits, cl_event *event)
{
    static const size_t one = 1;
    return launch(&(struct request){queue, true, 1, NULL, &one, &one, wait_count, waits, event},
                  kernel);
}
