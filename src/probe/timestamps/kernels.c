#include "probe/timestamps/kernels.h"

#include <stdlib.h>

#include "probe/timestamps/programs.h"

static struct handle_table kernels;

struct probed_kernel *kernels_find(cl_kernel handle)
{
    if (!subjects_exist())
        return NULL;
    books_lock();
    struct probed_kernel *kernel = handles_find(&kernels, handle);
    books_unlock();
    return kernel;
}

static void drop_twin(struct probed_kernel *kernel, const char *reason)
{
    if (kernel->twin_kernel)
        driver.clReleaseKernel(kernel->twin_kernel);
    kernel->twin_kernel = NULL;
    twin_refuse(&kernel->twin, "%s", reason);
}

static void free_kernel(struct probed_kernel *kernel)
{
    if (kernel->twin_kernel)
        driver.clReleaseKernel(kernel->twin_kernel);
    if (kernel->twin.program)
        driver.clReleaseProgram(kernel->twin.program);
    free(kernel);
}

static cl_uint count_arguments(cl_kernel handle)
{
    cl_uint count = 0;
    driver.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    return count;
}

static void add_kernel(struct probed_kernel *kernel, cl_kernel handle)
{
    kernel->entry.handle = handle;
    kernel->references = 1;
    kernel->buffer_index = count_arguments(handle);
    /* The definition that was edited may be one that an #if leaves out. */
    if (kernel->twin.program && count_arguments(kernel->twin_kernel) != kernel->buffer_index + 1)
        drop_twin(kernel, "a macro or an #include hides the definition that is compiled");
    books_lock();
    bool is_added = handles_add(&kernels, &kernel->entry);
    books_unlock();
    if (!is_added)
        free_kernel(kernel);
}

static void consider(cl_program program, cl_kernel handle)
{
    struct subject *subject = handle && subjects_exist() ? subject_of(handle) : NULL;
    struct probed_kernel *kernel = subject ? calloc(1, sizeof *kernel) : NULL;
    if (!kernel)
        return;
    kernel->subject = subject;
    programs_get_twin(&kernel->twin, program, subject);
    if (kernel->twin.program)
        kernel->twin_kernel = driver.clCreateKernel(kernel->twin.program, subject->name, NULL);
    add_kernel(kernel, handle);
}

cl_kernel kernel_create(cl_program program, const char *name, cl_int *status)
{
    cl_kernel handle = driver.clCreateKernel(program, name, status);
    consider(program, handle);
    return handle;
}

cl_int kernel_create_all(cl_program program, cl_uint room, cl_kernel *handles, cl_uint *count)
{
    cl_uint own_count = 0;
    count = count ? count : &own_count;
    cl_int status = driver.clCreateKernelsInProgram(program, room, handles, count);
    for (cl_uint i = 0; status == CL_SUCCESS && handles && i < *count; i++)
        consider(program, handles[i]);
    return status;
}

cl_kernel kernel_clone(cl_kernel handle, cl_int *status)
{
    cl_kernel clone = driver.clCloneKernel(handle, status);
    const struct probed_kernel *source = clone ? kernels_find(handle) : NULL;
    struct probed_kernel *kernel = source ? calloc(1, sizeof *kernel) : NULL;
    if (!kernel)
        return clone;
    kernel->subject = source->subject;
    kernel->twin = source->twin;
    if (source->twin_kernel) {
        driver.clRetainProgram(kernel->twin.program);
        kernel->twin_kernel = driver.clCloneKernel(source->twin_kernel, NULL);
    }
    add_kernel(kernel, clone);
    return clone;
}

cl_int kernel_retain(cl_kernel handle)
{
    struct probed_kernel *kernel = kernels_find(handle);
    if (kernel)
        kernel->references++;
    return driver.clRetainKernel(handle);
}

cl_int kernel_release(cl_kernel handle)
{
    struct probed_kernel *kernel = kernels_find(handle);
    if (kernel && --kernel->references == 0) {
        books_lock();
        handles_remove(&kernels, &kernel->entry);
        books_unlock();
        free_kernel(kernel);
    }
    return driver.clReleaseKernel(handle);
}

/* The original judges the call, so the hidden argument is out of the program's reach. */
#define SET_ON_BOTH(function, handle, ...)                                                         \
    cl_int status = driver.function(handle, __VA_ARGS__);                                          \
    struct probed_kernel *kernel = status == CL_SUCCESS ? kernels_find(handle) : NULL;             \
    if (kernel && kernel->twin_kernel &&                                                           \
        driver.function(kernel->twin_kernel, __VA_ARGS__) != CL_SUCCESS)                           \
        drop_twin(kernel, "the driver refused " #function " for its probed copy");                 \
    return status

cl_int kernel_set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    SET_ON_BOTH(clSetKernelArg, handle, index, size, value);
}

cl_int kernel_set_svm_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    SET_ON_BOTH(clSetKernelArgSVMPointer, handle, index, pointer);
}

cl_int kernel_set_usm_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    SET_ON_BOTH(clSetKernelArgMemPointerINTEL, handle, index, pointer);
}

cl_int kernel_set_execution(cl_kernel handle, cl_uint key, size_t size, const void *value)
{
    SET_ON_BOTH(clSetKernelExecInfo, handle, key, size, value);
}
