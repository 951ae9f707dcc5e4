#include "nvidia/cuda/devices.h"

#include "base/array.h"
#include "wire/cuda.h"

static struct {
    _Atomic span_name name;
    _Atomic bool is_other;
} devices[64];

void devices_notice(CUcontext context)
{
    uint32_t ordinal;
    if (cuptiGetDeviceId(context, &ordinal) != CUPTI_SUCCESS || ordinal >= LENGTH(devices))
        return;
    char name[128], address[32];
    if (cuDeviceGetName(name, sizeof name, (CUdevice)ordinal) == CUDA_SUCCESS)
        devices[ordinal].name = channel_name(name);
    const char *recorded = getenv(CUDA_DEVICE_VARIABLE);
    if (recorded && *recorded &&
        cuDeviceGetPCIBusId(address, sizeof address, (CUdevice)ordinal) == CUDA_SUCCESS)
        devices[ordinal].is_other = strcasecmp(address, recorded) != 0;
}

bool device_is_other(uint32_t ordinal)
{
    return ordinal < LENGTH(devices) && devices[ordinal].is_other;
}

bool device_is_recorded(uint32_t ordinal)
{
    static _Atomic bool warned;
    if (!device_is_other(ordinal))
        return true;
    if (!warned) {
        warned = true;
        channel_warn(WARN_OTHER_GPU,
                     "the program also ran kernels on a GPU that was not measured, and they are "
                     "left out; choose the GPU with --device");
    }
    return false;
}

span_name device_name(uint32_t ordinal)
{
    return ordinal < LENGTH(devices) ? devices[ordinal].name : SPAN_NO_NAME;
}
