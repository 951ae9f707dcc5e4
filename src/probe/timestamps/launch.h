/* Launches a kernel's twin in its place, with a fresh buffer. Failing that, the kernel itself. */
#pragma once

#include "probe/opencl/api.h"

/* These stand in for the driver's functions. */
cl_int launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                    const size_t *offset, const size_t *global, const size_t *local,
                    cl_uint wait_count, const cl_event *waits, cl_event *event);
cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                   const cl_event *waits, cl_event *event);

/* Told of each extension function that the program gets from the driver with no wrapper. */
void launch_beware_of(const char *function);
