#include "nvidia/cuda/devices.h"

#include <ctype.h>

#include "base/array.h"
#include "wire/cuda.h"

static struct {
    _Atomic span_name name, address;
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
    if (cuDeviceGetPCIBusId(address, sizeof address, (CUdevice)ordinal) != CUDA_SUCCESS)
        return;
    for (char *at = address; *at; at++)
        *at = (char)tolower(*at);
    devices[ordinal].address = channel_name(address);
    const char *recorded = getenv(CUDA_DEVICE_VARIABLE);
    devices[ordinal].is_other = recorded && *recorded && strcmp(address, recorded) != 0;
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

void device_describe(uint32_t ordinal, struct span *span)
{
    if (ordinal >= LENGTH(devices))
        return;
    span->device = devices[ordinal].name;
    span->address = devices[ordinal].address;
}
