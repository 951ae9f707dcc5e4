/*
 * Launches kernels of the form `kernel void NAME(global uint *out)` and prints all that it can see
 * of them, so that two runs can be compared.
 *
 *     probe-client [-o OPTIONS] [-g X,Y,Z] [-l X,Y,Z] [-n LAUNCHES] [-c CACHE] [-m MODE] FILE
 * NAME...
 *
 * -l 0 leaves the local size to the driver. MODE is link, all, clone, task, gate or threads.
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <err.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KERNELS_MAX = 32, THREADS = 3 };

static const char *options = "", *mode = "", *cache;
static size_t global[3] = {64, 1, 1}, local[3] = {4, 1, 1};
static long launches = 1;
static cl_device_id device;
static cl_context context;
static cl_program program;

#define CHECK(call) check(call, #call)

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        errx(1, "%s: %d", what, status);
}

static bool is_mode(const char *name)
{
    return strcmp(mode, name) == 0;
}

static void parse_sizes(char *text, size_t sizes[3])
{
    for (size_t i = 0; i < 3 && text; i++)
        sizes[i] = strtoul(strsep(&text, ","), NULL, 10);
}

static char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        err(1, "%s", path);
    *size = (size_t)ftell(file);
    char *bytes = calloc(1, *size + 1);
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, *size, file) != *size)
        err(1, "%s", path);
    fclose(file);
    return bytes;
}

static void save_binary(void)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    char *binary = malloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    FILE *file = fopen(cache, "wb");
    if (!file || fwrite(binary, 1, size, file) != size || fclose(file) != 0)
        err(1, "%s", cache);
    free(binary);
}

static void build(const char *path)
{
    bool is_cached = cache && access(cache, R_OK) == 0;
    size_t size;
    cl_int status;
    char *text = read_file(is_cached ? cache : path, &size);
    program = is_cached
                  ? clCreateProgramWithBinary(context, 1, &device, &size,
                                              (const unsigned char **)&text, NULL, &status)
                  : clCreateProgramWithSource(context, 1, (const char **)&text, &size, &status);
    CHECK(status);
    free(text);
    if (is_mode("link")) {
        CHECK(clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
        program = clLinkProgram(context, 0, NULL, "", 1, &program, NULL, NULL, &status);
        CHECK(status);
    } else {
        CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    }
}

static cl_kernel find_among_all(const char *name)
{
    cl_kernel kernels[KERNELS_MAX], wanted = NULL;
    cl_uint count;
    CHECK(clCreateKernelsInProgram(program, KERNELS_MAX, kernels, &count));
    for (cl_uint i = 0; i < count; i++) {
        char text[256];
        CHECK(clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof text, text, NULL));
        if (strcmp(text, name) == 0)
            wanted = kernels[i];
        else
            CHECK(clReleaseKernel(kernels[i]));
    }
    return wanted;
}

static cl_kernel make_kernel(const char *name, cl_mem out, cl_uint *arguments, cl_int *beyond)
{
    cl_kernel kernel = is_mode("all") ? find_among_all(name) : clCreateKernel(program, name, NULL);
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof *arguments, arguments, NULL));
    if (*arguments)
        CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    *beyond = clSetKernelArg(kernel, *arguments, sizeof(cl_mem), &out);
    if (!is_mode("clone"))
        return kernel;
    cl_kernel clone = clCloneKernel(kernel, NULL);
    CHECK(clReleaseKernel(kernel));
    return clone;
}

/* With a gate, nothing runs until every launch has been enqueued. */
static void launch_all(cl_command_queue queue, cl_kernel kernel)
{
    cl_event gate = is_mode("gate") ? clCreateUserEvent(context, NULL) : NULL;
    for (long i = 0; i < launches; i++) {
        cl_event event;
        CHECK(is_mode("task")
                  ? clEnqueueTask(queue, kernel, 0, NULL, &event)
                  : clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, local[0] ? local : NULL,
                                           gate != NULL, gate ? &gate : NULL, &event));
        if (!gate)
            CHECK(clWaitForEvents(1, &event));
        CHECK(clReleaseEvent(event));
    }
    if (gate)
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void *run(void *name)
{
    size_t count = global[0] * global[1] * global[2], size = count * sizeof(cl_uint);
    cl_uint *numbers = calloc(1, size), arguments, sum = 0;
    cl_int beyond;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, numbers, NULL);
    cl_kernel kernel = make_kernel(name, out, &arguments, &beyond);
    launch_all(queue, kernel);
    CHECK(clReleaseKernel(kernel));
    CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, size, numbers, 0, NULL, NULL));
    for (size_t i = 0; i < count; i++)
        sum = sum * 31 + numbers[i];
    printf("%s: %u argument(s), one more gives %d, checksum %u\n", (const char *)name, arguments,
           beyond, sum);
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseCommandQueue(queue));
    free(numbers);
    return NULL;
}

static void run_in_threads(char *name)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, run, name));
    for (size_t i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL));
}

static void parse_options(int argc, char **argv)
{
    for (int letter; (letter = getopt(argc, argv, "o:g:l:n:c:m:")) != -1;) {
        if (!optarg)
            exit(2);
        if (letter == 'o')
            options = optarg;
        else if (letter == 'g' || letter == 'l')
            parse_sizes(optarg, letter == 'g' ? global : local);
        else if (letter == 'n')
            launches = strtol(optarg, NULL, 10);
        else if (letter == 'c')
            cache = optarg;
        else if (letter == 'm')
            mode = optarg;
    }
    if (argc - optind < 2)
        errx(2, "give a file and a kernel's name");
}

int main(int argc, char **argv)
{
    parse_options(argc, argv);
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    build(argv[optind]);
    for (int i = optind + 1; i < argc; i++) {
        if (is_mode("threads"))
            run_in_threads(argv[i]);
        else
            run(argv[i]);
    }
    if (cache && access(cache, F_OK) != 0)
        save_binary();
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseContext(context));
    return 0;
}
