#include "opencl_client.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"

enum { THREADS = 4, LAUNCHES_A_FINISH = 100 };

cl_platform_id platform;
cl_device_id device;
cl_context context;
static cl_program program;

static const char *source = "kernel void increment(global int *a) { atomic_inc(a); }\n"
                            "kernel void triple(global int *a) { *a *= 3; }\n";

void check(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s: error %d\n", what, status);
    exit(1);
}

static void set_up(void)
{
    cl_int status;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    CHECK(clBuildProgram(program, 1, &device, "-DUNUSED=\"1\"", NULL, NULL));
}

cl_command_queue new_queue(cl_command_queue_properties flags)
{
    cl_int status;
    cl_command_queue queue = clCreateCommandQueue(context, device, flags, &status);
    CHECK(status);
    return queue;
}

cl_mem new_buffer(void)
{
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(int[ITEMS]), (int[ITEMS]){0}, NULL);
}

cl_kernel new_kernel(const char *name, cl_mem buffer)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    return kernel;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_event wait, cl_event *event)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, wait != NULL,
                                  wait ? &wait : NULL, event);
}

void show_first_item(cl_command_queue queue, cl_mem buffer)
{
    int item;
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof item, &item, 0, NULL, NULL));
    SHOW(item);
    fflush(stdout);
}

static void launch_some(long count)
{
    cl_command_queue queue = new_queue(0);
    cl_mem buffer = new_buffer();
    cl_kernel kernel = new_kernel("increment", buffer);
    for (long i = 0; i < count; i++)
        CHECK(launch(queue, kernel, NULL, NULL));
    show_first_item(queue, buffer);
}

static void *launch_from_thread(void *count)
{
    launch_some(*(long *)count);
    return NULL;
}

static void launch_from_threads(long count)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, launch_from_thread, &count);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* A later command finishes while an earlier one waits for a user event. */
static void reorder(long count)
{
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = new_buffer();
    cl_kernel increment = new_kernel("increment", buffer);
    cl_event gate = clCreateUserEvent(context, NULL), chain = NULL;
    CHECK(launch(queue, new_kernel("triple", buffer), gate, NULL));
    CHECK(launch(queue, increment, NULL, &chain));
    for (long i = 1; i < count; i++) {
        cl_event earlier = chain;
        CHECK(clEnqueueNDRangeKernel(queue, increment, 1, NULL, &(size_t){1}, NULL, 1, &earlier,
                                     &chain));
        CHECK(clReleaseEvent(earlier));
    }
    CHECK(clWaitForEvents(1, &chain));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    show_first_item(queue, buffer);
}

/* The child exits while the parent has commands pending. */
static void fork_midway(long count)
{
    cl_command_queue queue = new_queue(0);
    cl_mem buffer = new_buffer();
    cl_kernel kernel = new_kernel("increment", buffer);
    cl_event gate = clCreateUserEvent(context, NULL);
    for (long i = 0; i < count; i++)
        CHECK(launch(queue, kernel, gate, NULL));
    if (fork() == 0)
        exit(clFlush(NULL) != CL_INVALID_COMMAND_QUEUE);
    int status;
    wait(&status);
    SHOW(status);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    show_first_item(queue, buffer);
}

static void leave_blocked(long count)
{
    cl_command_queue queue = new_queue(0);
    cl_kernel kernel = new_kernel("triple", new_buffer());
    cl_event gate = clCreateUserEvent(context, NULL);
    for (long i = 0; i < count; i++)
        CHECK(launch(queue, kernel, gate, NULL));
}

static void CL_CALLBACK wake(cl_event event, cl_int state, void *pipe_end)
{
    (void)event;
    CHECK(write(*(int *)pipe_end, &state, sizeof state) != sizeof state);
}

/* Learns of the end through a callback alone, so the tracer sees no wait. */
static void await_callback(long count)
{
    cl_command_queue queue = new_queue(0);
    cl_kernel kernel = new_kernel("increment", new_buffer());
    cl_event gate = clCreateUserEvent(context, NULL), last = NULL;
    for (long i = 0; i < count; i++)
        CHECK(launch(queue, kernel, gate, &last));
    static int ends[2];
    CHECK(pipe(ends));
    CHECK(clSetEventCallback(last, CL_COMPLETE, wake, &ends[1]));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int state;
    CHECK(read(ends[0], &state, sizeof state) != sizeof state);
    SHOW(state);
}

static void flush_some(long count)
{
    cl_command_queue queue = new_queue(0);
    cl_kernel kernel = new_kernel("increment", new_buffer());
    for (long i = 0; i < count; i++)
        CHECK(launch(queue, kernel, NULL, NULL));
    CHECK(clFlush(queue));
}

/* They end after the program's last call. It sees that in memory, which PoCL shares with it. */
static void run_unattended(long count)
{
    static _Alignas(4096) volatile int items[ITEMS];
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof items, (void *)items, NULL);
    cl_command_queue queue = new_queue(0);
    cl_kernel kernel = new_kernel("increment", buffer);
    cl_event gate = clCreateUserEvent(context, NULL);
    for (long i = 0; i < count; i++)
        CHECK(launch(queue, kernel, gate, NULL));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (items[0] < count)
        usleep(1000);
}

/* The wait is for a marker alone, which follows launches that lie behind blocked ones. */
static void await_marker(long count)
{
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel kernel = new_kernel("increment", new_buffer());
    cl_event never = clCreateUserEvent(context, NULL), gate = clCreateUserEvent(context, NULL);
    cl_event last = gate, marker;
    for (long i = 0; i < count; i++) {
        CHECK(launch(queue, kernel, never, NULL));
        CHECK(launch(queue, kernel, last, &last));
    }
    CHECK(clEnqueueMarkerWithWaitList(new_queue(0), 1, &last, &marker));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &marker));
}

static void end_abruptly(long status)
{
    _exit((int)status);
}

static void sleep_ms(long duration)
{
    usleep((useconds_t)duration * 1000);
}

#define EXTENSION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

static void replay_command_buffer(long count)
{
    cl_command_queue queue = new_queue(0);
    cl_mem buffer = new_buffer();
    cl_command_buffer_khr commands = EXTENSION(clCreateCommandBufferKHR)(1, &queue, NULL, NULL);
    CHECK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL,
                                               new_kernel("increment", buffer), 1, NULL,
                                               &(size_t){1}, NULL, 0, NULL, NULL, NULL));
    CHECK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    for (long i = 0; i < count; i++) {
        CHECK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
        CHECK(clFinish(queue));
    }
    show_first_item(queue, buffer);
}

/* Of all threads, the driver's too. Unlike the time of day, it stands still while others run. */
static int64_t cpu_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* The CPU nanoseconds of a launch, and the peak memory in KiB. */
static void print_cost(int64_t start_ns, long count)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%f %ld\n", (double)(cpu_now_ns() - start_ns) / (double)count, usage.ru_maxrss);
}

/*
 * With `events`, every other launch asks for its event, and the queue is kept short so that the
 * driver's own memory stays flat.
 */
static void time_launches(long count, bool events)
{
    cl_command_queue queue = new_queue(0);
    cl_kernel kernel = new_kernel("increment", new_buffer());
    CHECK(launch(queue, kernel, NULL, NULL));
    CHECK(clFinish(queue));
    int64_t start_ns = cpu_now_ns();
    for (long i = 1; i <= count; i++) {
        cl_event event = NULL;
        CHECK(launch(queue, kernel, NULL, events && i % 2 ? &event : NULL));
        if (event)
            CHECK(clReleaseEvent(event));
        if (i == count || (events && i % LAUNCHES_A_FINISH == 0))
            CHECK(clFinish(queue));
    }
    print_cost(start_ns, count);
}

/* The least that a program pays to know when its launches ran: four times of each one's event. */
static void time_self_timed(long count)
{
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = new_kernel("increment", new_buffer());
    cl_event *events = calloc((size_t)count, sizeof(cl_event));
    CHECK(events ? launch(queue, kernel, NULL, NULL) : CL_OUT_OF_HOST_MEMORY);
    CHECK(clFinish(queue));
    int64_t start_ns = cpu_now_ns();
    for (long i = 0; i < count; i++)
        CHECK(launch(queue, kernel, NULL, &events[i]));
    CHECK(clFinish(queue));
    for (long i = 0; i < count; i++) {
        cl_ulong ns;
        for (cl_uint key = CL_PROFILING_COMMAND_QUEUED; key <= CL_PROFILING_COMMAND_END; key++)
            CHECK(clGetEventProfilingInfo(events[i], key, sizeof ns, &ns, NULL));
        CHECK(clReleaseEvent(events[i]));
    }
    print_cost(start_ns, count);
    free(events);
}

static void time_plain(long count)
{
    time_launches(count, false);
}

static void time_with_events(long count)
{
    time_launches(count, true);
}

static void raise_signal(long signal_number)
{
    raise((int)signal_number);
}

static void signal_parent(long signal_number)
{
    kill(getppid(), (int)signal_number);
}

static const struct {
    const char *word;
    void (*take)(long count);
} steps[] = {
    {"launch", launch_some},
    {"threads", launch_from_threads},
    {"reorder", reorder},
    {"fork", fork_midway},
    {"blocked", leave_blocked},
    {"callback", await_callback},
    {"unattended", run_unattended},
    {"flush", flush_some},
    {"marker", await_marker},
    {"_exit", end_abruptly},
    {"sleep", sleep_ms},
    {"observe", observe},
    {"transfer", transfer},
    {"make", make_objects},
    {"time", time_plain},
    {"time-events", time_with_events},
    {"time-self", time_self_timed},
    {"raise", raise_signal},
    {"signal-parent", signal_parent},
    {"command-buffer", replay_command_buffer},
};

/* The arguments are steps, each a word and a number. "exec" starts anew with the later ones. */
int main(int argc, char **argv)
{
    set_up();
    for (int i = 1; i + 1 < argc; i += 2) {
        if (strcmp(argv[i], "exec") == 0)
            return execv("/proc/self/exe", &argv[i + 1]);
        size_t step = 0;
        while (strcmp(steps[step].word, argv[i]) != 0)
            if (++step == LENGTH(steps))
                return 2;
        steps[step].take(strtol(argv[i + 1], NULL, 10));
    }
    return 0;
}
