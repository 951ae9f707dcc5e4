/* Gives each of the program's probed kernels a twin kernel, which gets the same arguments. */
#pragma once

#include <stdatomic.h>

#include "probe/common/handles.h"
#include "probe/timestamps/twin.h"

struct probed_kernel {
    struct handle_entry entry;
    _Atomic cl_uint references;
    struct subject *subject;
    struct twin twin;
    cl_kernel twin_kernel; /* NULL when the twin has no program */
    cl_uint buffer_index;
    atomic_flag is_launching;
};

/* NULL for a kernel that --probe does not ask for. */
struct probed_kernel *kernels_find(cl_kernel handle);

/* These stand in for the driver's functions. */
cl_kernel kernel_create(cl_program program, const char *name, cl_int *status);
cl_int kernel_create_all(cl_program program, cl_uint room, cl_kernel *handles, cl_uint *count);
cl_kernel kernel_clone(cl_kernel handle, cl_int *status);
cl_int kernel_retain(cl_kernel handle);
cl_int kernel_release(cl_kernel handle);
cl_int kernel_set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value);
cl_int kernel_set_svm_pointer(cl_kernel handle, cl_uint index, const void *pointer);
cl_int kernel_set_usm_pointer(cl_kernel handle, cl_uint index, const void *pointer);
cl_int kernel_set_execution(cl_kernel handle, cl_uint key, size_t size, const void *value);
