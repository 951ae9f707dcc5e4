#include "nvidia/cuda/devices.h"

#include <ctype.h>

#include "base/array.h"

static struct {
    _Atomic span_name name, address;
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
}

void device_describe(uint32_t ordinal, struct span *span)
{
    if (ordinal >= LENGTH(devices))
        return;
    span->device = devices[ordinal].name;
    span->address = devices[ordinal].address;
}
