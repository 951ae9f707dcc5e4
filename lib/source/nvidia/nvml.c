#include "source/nvidia/nvml.h"

#include <dlfcn.h>
#include <pthread.h>

#include "base/array.h"
#include "source/library.h"
#include "source/nvidia/startup.h"

#define NVML_LIBRARY "libnvidia-ml.so.1"

static struct nvml nvml;
static struct error failure;

/* Drivers from 510 on have them all. */
static const struct library_function functions[] = {
    {"nvmlInit_v2", &nvml.init},
    {"nvmlErrorString", &nvml.explain},
    {"nvmlDeviceGetCount_v2", &nvml.count},
    {"nvmlDeviceGetHandleByIndex_v2", &nvml.by_index},
    {"nvmlDeviceGetHandleByPciBusId_v2", &nvml.by_address},
    {"nvmlDeviceGetPciInfo_v3", &nvml.pci},
    {"nvmlDeviceGetName", &nvml.name},
    {"nvmlDeviceGetMinorNumber", &nvml.minor},
    {"nvmlDeviceGetClockInfo", &nvml.clock_mhz},
    {"nvmlDeviceGetMaxClockInfo", &nvml.max_clock_mhz},
    {"nvmlDeviceGetTemperature", &nvml.celsius},
    {"nvmlDeviceGetTotalEnergyConsumption", &nvml.millijoules},
    {"nvmlDeviceGetCurrentClocksThrottleReasons", &nvml.throttle_reasons},
    {"nvmlDeviceGetUtilizationRates", &nvml.utilization},
    {"nvmlDeviceGetComputeRunningProcesses_v3", &nvml.compute_processes},
    {"nvmlDeviceGetGraphicsRunningProcesses_v3", &nvml.graphics_processes},
    {"nvmlDeviceGetProcessUtilization", &nvml.process_use},
};

static bool load(struct error *error)
{
    if (!library_load(NVML_LIBRARY, functions, LENGTH(functions)))
        return fail_measure(error, "%s; install the libraries of NVIDIA's driver, 510 or later",
                            dlerror());
    enum nvml_result result = nvml.init();
    return result == NVML_SUCCESS ||
           fail_measure(error, "NVML does not start: %s; check the driver with nvidia-smi",
                        nvml.explain(result));
}

static void load_once(void)
{
    struct startup before = startup_begin();
    load(&failure);
    startup_end(&before);
}

const struct nvml *nvml_load(struct error *error)
{
    static pthread_once_t loaded = PTHREAD_ONCE_INIT;
    pthread_once(&loaded, load_once);
    if (!failure.kind)
        return &nvml;
    *error = failure;
    return NULL;
}

const struct nvml *nvml_open(const char *address, nvml_device *device, struct error *error)
{
    if (!nvml_load(error))
        return NULL;
    enum nvml_result result = nvml.by_address(address, device);
    if (result == NVML_SUCCESS)
        return &nvml;
    error_set(error, ERROR_MEASURE,
              "NVML cannot open the GPU at %s: %s; in a container, pass it in (docker: --gpus all)",
              address, nvml.explain(result));
    return NULL;
}
