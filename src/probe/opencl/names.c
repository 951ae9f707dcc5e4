#include "probe/opencl/names.h"

#include "base/array.h"
#include "probe/opencl/call.h"
#include "probe/opencl/device_address.h"

enum { SHORT_NAME_SIZE = 256 };

typedef cl_int text_query(void *object, size_t size, char *text, size_t *needed);

static span_name ask_name(text_query *ask, void *object)
{
    char text[SHORT_NAME_SIZE];
    if (ask(object, sizeof text, text, NULL) == CL_SUCCESS)
        return channel_name(text);
    size_t size = 0;
    char *long_text = ask(object, 0, NULL, &size) == CL_SUCCESS ? calloc(1, size + 1) : NULL;
    bool told = long_text && ask(object, size, long_text, NULL) == CL_SUCCESS;
    span_name name = told ? channel_name(long_text) : SPAN_NO_NAME;
    free(long_text);
    return name;
}

static cl_int ask_kernel(void *kernel, size_t size, char *text, size_t *needed)
{
    return driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, text, needed);
}

static cl_int ask_device(void *device, size_t size, char *text, size_t *needed)
{
    return driver.clGetDeviceInfo(device, CL_DEVICE_NAME, size, text, needed);
}

span_name kernel_name(cl_kernel kernel)
{
    return ask_name(ask_kernel, kernel);
}

span_name device_name(cl_device_id device)
{
    return ask_name(ask_device, device);
}

span_name device_address_name(cl_device_id device)
{
    return place_name(device_place(driver.clGetDeviceInfo, device));
}

#define STATUS(code) [-(code)] = #code

static const char *const statuses[] = {
    STATUS(CL_SUCCESS),
    STATUS(CL_DEVICE_NOT_FOUND),
    STATUS(CL_DEVICE_NOT_AVAILABLE),
    STATUS(CL_COMPILER_NOT_AVAILABLE),
    STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    STATUS(CL_OUT_OF_RESOURCES),
    STATUS(CL_OUT_OF_HOST_MEMORY),
    STATUS(CL_PROFILING_INFO_NOT_AVAILABLE),
    STATUS(CL_MEM_COPY_OVERLAP),
    STATUS(CL_IMAGE_FORMAT_MISMATCH),
    STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    STATUS(CL_BUILD_PROGRAM_FAILURE),
    STATUS(CL_MAP_FAILURE),
    STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    STATUS(CL_COMPILE_PROGRAM_FAILURE),
    STATUS(CL_LINKER_NOT_AVAILABLE),
    STATUS(CL_LINK_PROGRAM_FAILURE),
    STATUS(CL_DEVICE_PARTITION_FAILED),
    STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    STATUS(CL_INVALID_VALUE),
    STATUS(CL_INVALID_DEVICE_TYPE),
    STATUS(CL_INVALID_PLATFORM),
    STATUS(CL_INVALID_DEVICE),
    STATUS(CL_INVALID_CONTEXT),
    STATUS(CL_INVALID_QUEUE_PROPERTIES),
    STATUS(CL_INVALID_COMMAND_QUEUE),
    STATUS(CL_INVALID_HOST_PTR),
    STATUS(CL_INVALID_MEM_OBJECT),
    STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    STATUS(CL_INVALID_IMAGE_SIZE),
    STATUS(CL_INVALID_SAMPLER),
    STATUS(CL_INVALID_BINARY),
    STATUS(CL_INVALID_BUILD_OPTIONS),
    STATUS(CL_INVALID_PROGRAM),
    STATUS(CL_INVALID_PROGRAM_EXECUTABLE),
    STATUS(CL_INVALID_KERNEL_NAME),
    STATUS(CL_INVALID_KERNEL_DEFINITION),
    STATUS(CL_INVALID_KERNEL),
    STATUS(CL_INVALID_ARG_INDEX),
    STATUS(CL_INVALID_ARG_VALUE),
    STATUS(CL_INVALID_ARG_SIZE),
    STATUS(CL_INVALID_KERNEL_ARGS),
    STATUS(CL_INVALID_WORK_DIMENSION),
    STATUS(CL_INVALID_WORK_GROUP_SIZE),
    STATUS(CL_INVALID_WORK_ITEM_SIZE),
    STATUS(CL_INVALID_GLOBAL_OFFSET),
    STATUS(CL_INVALID_EVENT_WAIT_LIST),
    STATUS(CL_INVALID_EVENT),
    STATUS(CL_INVALID_OPERATION),
    STATUS(CL_INVALID_GL_OBJECT),
    STATUS(CL_INVALID_BUFFER_SIZE),
    STATUS(CL_INVALID_MIP_LEVEL),
    STATUS(CL_INVALID_GLOBAL_WORK_SIZE),
    STATUS(CL_INVALID_PROPERTY),
    STATUS(CL_INVALID_IMAGE_DESCRIPTOR),
    STATUS(CL_INVALID_COMPILER_OPTIONS),
    STATUS(CL_INVALID_LINKER_OPTIONS),
    STATUS(CL_INVALID_DEVICE_PARTITION_COUNT),
    STATUS(CL_INVALID_PIPE_SIZE),
    STATUS(CL_INVALID_DEVICE_QUEUE),
    STATUS(CL_INVALID_SPEC_ID),
    STATUS(CL_MAX_SIZE_RESTRICTION_EXCEEDED),
};

span_name status_name(cl_int status)
{
    static _Atomic span_name names[LENGTH(statuses)];
    size_t index = -(size_t)status;
    return index < LENGTH(statuses) && statuses[index] ? cached_name(&names[index], statuses[index])
                                                       : SPAN_NO_NAME;
}
