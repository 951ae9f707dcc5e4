/* Makes each kind of object that PoCL can, and fails to make some. */
#include "opencl_client.h"

static void make_memory(cl_context own)
{
    cl_int status;
    cl_mem buffer =
        clCreateBufferWithProperties(own, (cl_mem_properties[]){0}, 0, 4096, NULL, NULL);
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, 64}, NULL);
    CHECK(clReleaseMemObject(part));
    SHOW(clCreateBuffer(own, 0, 0, NULL, &status));
    SHOW(status);
    SHOW(!clCreateImage2D(own, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, 8, 4, 0, NULL, NULL));
    int *shared = clSVMAlloc(own, CL_MEM_READ_WRITE, 256, 0);
    SHOW(*shared = 7);
    clSVMFree(own, shared);
    SHOW(clSVMAlloc(own, CL_MEM_READ_WRITE, 0, 0));
}

static void make_from_binary(cl_context own, cl_program original)
{
    size_t size;
    CHECK(clGetProgramInfo(original, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = malloc(size);
    CHECK(clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    CHECK(clReleaseProgram(clCreateProgramWithBinary(own, 1, &device, &size, &binary, NULL, NULL)));
    free((void *)binary);
}

static void make_kernels(cl_context own)
{
    const char *source = "kernel void clear(global int *a) { *a = 0; }";
    cl_program part = clCreateProgramWithSource(own, 1, &source, NULL, NULL);
    CHECK(clCompileProgram(part, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    cl_program whole = clLinkProgram(own, 0, NULL, "", 1, &part, NULL, NULL, NULL);
    cl_kernel kernel;
    CHECK(clCreateKernelsInProgram(whole, 1, &kernel, NULL));
    SHOW(!clCloneKernel(kernel, NULL));
    SHOW(clCreateKernel(whole, "absent", NULL));
    make_from_binary(own, whole);
}

void make_objects(long count)
{
    for (long i = 0; i < count; i++) {
        const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                    (cl_context_properties)platform, 0};
        cl_context own = clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
        make_memory(own);
        make_kernels(own);
        CHECK(clReleaseContext(own));
    }
}
