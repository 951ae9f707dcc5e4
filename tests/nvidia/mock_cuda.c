/* A mock of CUDA's driver, whose first visible GPU is at $MOCK_CUDA_FIRST. */
#include <stdio.h>
#include <stdlib.h>

#define MOCK(name, ...)                                                                            \
    __attribute__((visibility("default"))) int name(__VA_ARGS__);                                  \
    int name(__VA_ARGS__)

MOCK(cuInit, unsigned int flags)
{
    return flags || !getenv("MOCK_CUDA_FIRST");
}

MOCK(cuDeviceGet, int *device, int ordinal)
{
    *device = ordinal;
    return ordinal != 0;
}

MOCK(cuDeviceGetPCIBusId, char *text, int size, int device)
{
    snprintf(text, (size_t)size, "%s", getenv("MOCK_CUDA_FIRST"));
    return device != 0;
}
