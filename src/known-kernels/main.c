/* Rests, and then runs kernels whose time and bytes are known. gpuprof doctor measures it. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "known-kernels/known_kernels.h"
#include "probe/opencl/device_address.h"

#define PHASE_NS (400 * NS_PER_MS)
/* So that the gaps between launches, and the samples that hold them, weigh little. */
#define LAUNCH_NS (20 * NS_PER_MS)
#define ELEMENTS (KNOWN_BUFFER_BYTES / sizeof(cl_uint4))

enum { PLATFORMS_MAX = 16, DEVICES_MAX = 64, SPIN_ITEMS = 1 << 22 };

/* `fill` writes noise, since GPUs compress what has a pattern. */
static const char *source =
    "kernel void fill(global uint4 *to) {"
    "    uint4 x = (uint)get_global_id(0) * 4 + (uint4)(0, 1, 2, 3);"
    "    for (int i = 0; i < 3; i++) x = (x ^ x >> 15) * 2654435761u;"
    "    to[get_global_id(0)] = x;"
    "}"
    "kernel void " KNOWN_SPIN "(global uint4 *to, uint rounds) {"
    "    float4 x = (float)get_global_id(0) + (float4)(1, 2, 3, 4);"
    "    for (uint i = 0; i < rounds; i++) x = mad(x, 0.999f, 0.5f);"
    "    if (x.x + x.y + x.z + x.w < 0) to[0] = 0;"
    "}"
    "kernel void " KNOWN_COPY "(global uint4 *to, global const uint4 *from, uint last) {"
    "    uint i = (uint)get_global_id(0) & last;"
    "    to[i] = from[i];"
    "}";

static void require(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, KNOWN_KERNELS_PROGRAM ": OpenCL cannot %s (error %d)\n", what, status);
    exit(EXIT_FAILURE);
}

static cl_device_id find_device(const char *address)
{
    cl_platform_id platforms[PLATFORMS_MAX];
    cl_uint platform_count = 0;
    clGetPlatformIDs(PLATFORMS_MAX, platforms, &platform_count);
    for (cl_uint p = 0; p < MIN(platform_count, PLATFORMS_MAX); p++) {
        cl_device_id devices[DEVICES_MAX];
        cl_uint device_count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, DEVICES_MAX, devices, &device_count);
        for (cl_uint d = 0; d < MIN(device_count, DEVICES_MAX); d++)
            if (strcmp(place_address(device_place(clGetDeviceInfo, devices[d]), 0).text, address) ==
                0)
                return devices[d];
    }
    return NULL;
}

struct bench {
    cl_command_queue queue;
    cl_program program;
    cl_mem from, to;
};

static struct bench set_up(cl_device_id device)
{
    struct bench bench;
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "make a context");
    bench.queue = clCreateCommandQueue(context, device, 0, &status);
    require(status, "make a queue");
    bench.program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    require(status, "make a program");
    require(clBuildProgram(bench.program, 1, &device, "", NULL, NULL), "build the kernels");
    bench.from = clCreateBuffer(context, CL_MEM_READ_WRITE, KNOWN_BUFFER_BYTES, NULL, &status);
    require(status, "allocate memory");
    bench.to = clCreateBuffer(context, CL_MEM_READ_WRITE, KNOWN_BUFFER_BYTES, NULL, &status);
    require(status, "allocate memory");
    return bench;
}

static void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    require(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer), "set an argument");
}

static void set_number(cl_kernel kernel, cl_uint index, cl_uint number)
{
    require(clSetKernelArg(kernel, index, sizeof number, &number), "set an argument");
}

static cl_kernel kernel_writing_to(const struct bench *bench, const char *name, cl_mem to)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(bench->program, name, &status);
    require(status, "make a kernel");
    set_buffer(kernel, 0, to);
    return kernel;
}

/* Returns how long it took. */
static int64_t launch(const struct bench *bench, cl_kernel kernel, size_t items)
{
    int64_t start_ns = clock_now_ns();
    require(clEnqueueNDRangeKernel(bench->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL),
            "launch a kernel");
    require(clFinish(bench->queue), "finish a kernel");
    return clock_now_ns() - start_ns;
}

static void spin(const struct bench *bench)
{
    cl_kernel kernel = kernel_writing_to(bench, KNOWN_SPIN, bench->to);
    cl_uint rounds = 16;
    for (int64_t spent_ns = 0; spent_ns < PHASE_NS;) {
        set_number(kernel, 1, rounds);
        int64_t took_ns = launch(bench, kernel, SPIN_ITEMS);
        rounds *= took_ns < LAUNCH_NS ? 2 : 1;
        spent_ns += took_ns;
    }
}

static void copy(const struct bench *bench)
{
    cl_kernel kernel = kernel_writing_to(bench, KNOWN_COPY, bench->to);
    set_buffer(kernel, 1, bench->from);
    set_number(kernel, 2, ELEMENTS - 1);
    for (int64_t spent_ns = 0; spent_ns < PHASE_NS;)
        spent_ns += launch(bench, kernel, KNOWN_COPY_BYTES / sizeof(cl_uint4));
}

int main(int argc, char **argv)
{
    cl_device_id device = argc == 3 ? find_device(argv[1]) : NULL;
    if (!device || strcmp(argv[2], KNOWN_KERNELS_RUN) != 0)
        return device ? EXIT_SUCCESS : EXIT_FAILURE;
    struct bench bench = set_up(device);
    /* Both, so that the driver has placed them before the kernels that count. */
    launch(&bench, kernel_writing_to(&bench, "fill", bench.from), ELEMENTS);
    launch(&bench, kernel_writing_to(&bench, "fill", bench.to), ELEMENTS);
    usleep(PHASE_NS / 1000);
    spin(&bench);
    copy(&bench);
    return EXIT_SUCCESS;
}
