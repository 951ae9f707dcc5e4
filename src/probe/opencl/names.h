/* The names of OpenCL's objects and codes. Each is SPAN_NO_NAME when there is none. */
#pragma once

#include "probe/channel/channel.h"
#include "probe/opencl/api.h"

span_name kernel_name(cl_kernel kernel);
span_name device_name(cl_device_id device);

/* For `span.address`. */
span_name device_address_name(cl_device_id device);

/* "CL_INVALID_VALUE" */
span_name status_name(cl_int status);
