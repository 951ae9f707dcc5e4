/* What version 1.0.1 of cl_loader_layers adds. Few systems have headers that new. */
#pragma once

#include "probe/opencl/api.h"

#include <CL/cl_layer.h>

cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret,
                                 const cl_properties *properties);

cl_int clDeinitLayer(void);
