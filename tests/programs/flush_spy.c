/* A layer that prints each call at which Intel's driver would submit a queue's waiting commands. */
#include <stdio.h>

#pragma GCC visibility push(default)
#include "probe/opencl/layer.h"
#pragma GCC visibility pop

static const cl_icd_dispatch *next;

static cl_int get_event_info(cl_event event, cl_uint key, size_t size, void *value,
                             size_t *size_ret)
{
    if (key == CL_EVENT_COMMAND_EXECUTION_STATUS)
        puts("spy: status");
    return next->clGetEventInfo(event, key, size, value, size_ret);
}

static cl_int flush(cl_command_queue queue)
{
    puts("spy: flush");
    return next->clFlush(queue);
}

static cl_int finish(cl_command_queue queue)
{
    puts("spy: finish");
    return next->clFinish(queue);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    (void)param_value_size, (void)param_value_size_ret;
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static const cl_icd_dispatch own = {
        .clGetEventInfo = get_event_info, .clFlush = flush, .clFinish = finish};
    (void)num_entries;
    next = target_dispatch;
    *num_entries_ret = sizeof own / sizeof(void *);
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
