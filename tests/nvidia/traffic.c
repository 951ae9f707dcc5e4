/*
 * An OpenCL workload for a GPU: traffic LAUNCHES
 * Two kernels take turns, 100 launches at a time: `copy` reads and writes 1 GiB, and `spin` only
 * computes.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(status) check(status, #status)

enum {
    COPY_BYTES = 1 << 30,
    SPIN_ITEMS = 1 << 20,
    GROUP_SIZE = 256,
    RUN_LENGTH = 100,
    PLATFORMS_MAX = 16
};

static const char *source = "kernel void copy(global const float4 *from, global float4 *to)\n"
                            "{\n"
                            "    to[get_global_id(0)] = from[get_global_id(0)];\n"
                            "}\n"
                            "kernel void spin(global const float4 *from, global float4 *to)\n"
                            "{\n"
                            "    float x = get_global_id(0);\n"
                            "    for (int i = 0; i < 20000; i++)\n"
                            "        x = x * 0.999f + 1;\n"
                            "    if (x < 0)\n"
                            "        *to = *from;\n"
                            "}\n";

static void check(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s: error %d\n", what, status);
    exit(1);
}

static cl_device_id first_gpu(void)
{
    cl_platform_id platforms[PLATFORMS_MAX];
    cl_uint count;
    cl_device_id device;
    CHECK(clGetPlatformIDs(PLATFORMS_MAX, platforms, &count));
    for (cl_uint i = 0; i < count && i < PLATFORMS_MAX; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS)
            return device;
    fputs("traffic: no OpenCL platform has a GPU\n", stderr);
    exit(1);
}

static cl_kernel new_kernel(cl_program program, const char *name, const cl_mem buffers[2])
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    for (cl_uint i = 0; i < 2; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    return kernel;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: traffic LAUNCHES\n", stderr);
        return 2;
    }
    cl_device_id device = first_gpu();
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    cl_mem buffers[2];
    for (size_t i = 0; i < 2; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, COPY_BYTES, NULL, NULL);
        CHECK(clEnqueueFillBuffer(queue, buffers[i], &(float){1}, sizeof(float), 0, COPY_BYTES, 0,
                                  NULL, NULL));
    }
    const cl_kernel kernels[] = {new_kernel(program, "copy", buffers),
                                 new_kernel(program, "spin", buffers)};
    const size_t items[] = {COPY_BYTES / sizeof(cl_float4), SPIN_ITEMS};
    for (long i = 0; i < 2 * strtol(argv[1], NULL, 10); i++) {
        size_t turn = (size_t)(i / RUN_LENGTH % 2);
        CHECK(clEnqueueNDRangeKernel(queue, kernels[turn], 1, NULL, &items[turn],
                                     &(size_t){GROUP_SIZE}, 0, NULL, NULL));
    }
    CHECK(clFinish(queue));
    return 0;
}
