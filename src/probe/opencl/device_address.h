/* Where an OpenCL device is. The self-test's program finds its GPU by this too. */
#pragma once

#include <CL/cl.h>

#include "probe/common/place.h"

/* clGetDeviceInfo(), or what lies beneath the tracer. */
typedef cl_int device_query(cl_device_id device, cl_device_info key, size_t size, void *value,
                            size_t *size_ret);

struct device_place device_place(device_query *query, cl_device_id device);
