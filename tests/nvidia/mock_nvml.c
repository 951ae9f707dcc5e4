/* A mock of NVML: one GPU with steady readings, and the process that $MOCK_PID names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "mock_injection.h"
#include "source/nvidia/nvml.h"

#define MOCK(name, ...)                                                                            \
    __attribute__((visibility("default"))) enum nvml_result name(__VA_ARGS__);                     \
    enum nvml_result name(__VA_ARGS__)
#define UNUSED __attribute__((unused))
#define GPU UNUSED nvml_device device

enum { WATTS = 250 };

static enum nvml_result tell(uint32_t *answer, uint32_t number)
{
    *answer = number;
    return NVML_SUCCESS;
}

static uint32_t client(void)
{
    const char *pid = getenv("MOCK_PID");
    return pid ? (uint32_t)strtoul(pid, NULL, 10) : 0;
}

__attribute__((visibility("default"))) const char *nvmlErrorString(enum nvml_result result);

const char *nvmlErrorString(UNUSED enum nvml_result result)
{
    return "mock failure";
}

MOCK(nvmlInit_v2, void)
{
    mock_inject("MOCK_NVML_INJECTION");
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetCount_v2, uint32_t *count)
{
    return tell(count, 1);
}

MOCK(nvmlDeviceGetHandleByIndex_v2, UNUSED uint32_t index, nvml_device *device)
{
    *device = NULL;
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetHandleByPciBusId_v2, const char *address, nvml_device *device)
{
    *device = NULL;
    return strcmp(address, "0000:c1:00.0") == 0 ? NVML_SUCCESS : NVML_NOT_FOUND;
}

MOCK(nvmlDeviceGetPciInfo_v3, GPU, struct nvml_pci *pci)
{
    *pci = (struct nvml_pci){.bus = 0xc1, .ids = 0x233010de};
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetName, GPU, char *name, uint32_t size)
{
    snprintf(name, size, "Mock GPU");
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetUUID, GPU, char *uuid, uint32_t size)
{
    snprintf(uuid, size, "GPU-c1");
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetMinorNumber, GPU, uint32_t *minor)
{
    return tell(minor, 0);
}

MOCK(nvmlDeviceGetClockInfo, GPU, UNUSED int clock, uint32_t *mhz)
{
    return tell(mhz, 1500);
}

MOCK(nvmlDeviceGetMaxClockInfo, GPU, UNUSED int clock, uint32_t *mhz)
{
    return tell(mhz, 2000);
}

MOCK(nvmlDeviceGetTemperature, GPU, UNUSED int sensor, uint32_t *celsius)
{
    return getenv("MOCK_NO_THERMOMETER") ? NVML_NOT_SUPPORTED : tell(celsius, 61);
}

MOCK(nvmlDeviceGetTotalEnergyConsumption, GPU, uint64_t *millijoules)
{
    *millijoules = (uint64_t)(clock_now_ns() / NS_PER_US * WATTS / 1000);
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetCurrentClocksThrottleReasons, GPU, uint64_t *bits)
{
    *bits = 0x01 | 0x04; /* idle, and at the power cap */
    return NVML_SUCCESS;
}

MOCK(nvmlDeviceGetUtilizationRates, GPU, struct nvml_utilization *use)
{
    return tell(&use->gpu_percent, 80);
}

MOCK(nvmlDeviceGetComputeRunningProcesses_v3, GPU, uint32_t *count, struct nvml_process *processes)
{
    *processes = (struct nvml_process){.pid = client(), .memory_bytes = UINT64_C(3) << 30};
    return tell(count, client() != 0);
}

/* A process that both computes and draws is in both lists. */
MOCK(nvmlDeviceGetGraphicsRunningProcesses_v3, GPU, uint32_t *count, struct nvml_process *processes)
{
    return nvmlDeviceGetComputeRunningProcesses_v3(device, count, processes);
}

MOCK(nvmlDeviceGetProcessUtilization, GPU, struct nvml_process_use *uses, uint32_t *count,
     UNUSED uint64_t since_us)
{
    *uses = (struct nvml_process_use){.pid = client(), .sm_percent = 70};
    return tell(count, 1);
}
