/* Where an OpenCL device is. The self-test's program finds its GPU by this too. */
#pragma once

#include <CL/cl.h>

/* clGetDeviceInfo(), or what lies beneath the tracer. */
typedef cl_int device_query(cl_device_id device, cl_device_info key, size_t size, void *value,
                            size_t *size_ret);

struct device_address {
    char text[48];
};

/*
 * "0000:03:00.0", as in `struct gpu`, or "cpu". A device that tells no address is "other" where it
 * cannot be a GPU of `gpu_vendor`, and else gives an empty text. That vendor is 0 when unknown.
 */
struct device_address device_address(device_query *query, cl_device_id device, cl_uint gpu_vendor);
