#include "source/nvidia/nvml.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#include "base/text.h"
#include "source/library.h"
#include "source/nvidia/nvidia.h"
#include "source/nvidia/startup.h"

#define NVML_LIBRARY "libnvidia-ml.so.1"

static struct nvml nvml;
static struct error failure;

static const struct library_function needed[] = {
    {"nvmlInit_v2", &nvml.init},
    {"nvmlErrorString", &nvml.explain},
    {"nvmlDeviceGetCount_v2", &nvml.count},
    {"nvmlDeviceGetHandleByIndex_v2", &nvml.by_index},
    {"nvmlDeviceGetHandleByPciBusId_v2", &nvml.by_address},
    {"nvmlDeviceGetPciInfo_v3", &nvml.pci},
};

/* Of two for one purpose, the later is taken where both are there. */
static const struct library_function optional[] = {
    {"nvmlSystemGetDriverVersion", &nvml.driver_version},
    {"nvmlDeviceGetName", &nvml.name},
    {"nvmlDeviceGetUUID", &nvml.uuid},
    {"nvmlDeviceGetMinorNumber", &nvml.minor},
    {"nvmlDeviceGetClockInfo", &nvml.clock_mhz},
    {"nvmlDeviceGetMaxClockInfo", &nvml.max_clock_mhz},
    {"nvmlDeviceGetTemperatureV", &nvml.temperature},
    {"nvmlDeviceGetTemperature", &nvml.old_celsius},
    {"nvmlDeviceGetFieldValues", &nvml.fields},
    {"nvmlDeviceGetMemoryInfo_v2", &nvml.memory},
    {"nvmlDeviceGetNumFans", &nvml.fan_count},
    {"nvmlDeviceGetFanSpeed_v2", &nvml.fan_percent},
    {"nvmlDeviceGetPowerUsage", &nvml.milliwatts},
    {"nvmlDeviceGetTotalEnergyConsumption", &nvml.millijoules},
    {"nvmlDeviceGetCurrentClocksThrottleReasons", &nvml.throttle_reasons},
    {"nvmlDeviceGetCurrentClocksEventReasons", &nvml.throttle_reasons},
    {"nvmlDeviceGetUtilizationRates", &nvml.utilization},
    {"nvmlDeviceGetEncoderUtilization", &nvml.encoder_percent},
    {"nvmlDeviceGetDecoderUtilization", &nvml.decoder_percent},
    /* Some drivers of the 535 series fill the lists of _v3 with longer entries. */
    {"nvmlDeviceGetComputeRunningProcesses_v3", &nvml.compute_processes},
    {"nvmlDeviceGetComputeRunningProcesses_v2", &nvml.compute_processes},
    {"nvmlDeviceGetGraphicsRunningProcesses_v3", &nvml.graphics_processes},
    {"nvmlDeviceGetGraphicsRunningProcesses_v2", &nvml.graphics_processes},
    {"nvmlDeviceGetProcessUtilization", &nvml.process_use},
};

static bool load(struct error *error)
{
    if (!library_load(NVML_LIBRARY, needed, LENGTH(needed)))
        return fail_measure(error, "%s; install the libraries of NVIDIA's driver, 510 or later",
                            dlerror());
    for (size_t i = 0; i < LENGTH(optional); i++)
        library_load(NVML_LIBRARY, &optional[i], 1);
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

static bool is_loaded(void)
{
    static pthread_once_t loaded = PTHREAD_ONCE_INIT;
    pthread_once(&loaded, load_once);
    return failure.kind == ERROR_NONE;
}

const struct nvml *nvml_open(const char *address, nvml_device *device, struct error *error)
{
    if (!is_loaded()) {
        *error = failure;
        return NULL;
    }
    enum nvml_result result = nvml.by_address(address, device);
    if (result == NVML_SUCCESS)
        return &nvml;
    error_set(error, ERROR_MEASURE,
              "NVML cannot open the GPU at %s: %s; in a container, pass it in (docker: --gpus all)",
              address, nvml.explain(result));
    return NULL;
}

static void read_facts(nvml_device handle, struct gpu *gpu)
{
    char text[sizeof gpu->name];
    uint32_t mhz;
    if (NVML_ASK(&nvml, name, handle, text, sizeof text) == NVML_SUCCESS)
        text_clean(gpu->name, sizeof gpu->name, text, sizeof text);
    if (NVML_ASK(&nvml, driver_version, text, sizeof text) == NVML_SUCCESS)
        text_clean(gpu->driver_version, sizeof gpu->driver_version, text, sizeof text);
    if (NVML_ASK(&nvml, max_clock_mhz, handle, NVML_CLOCK_SM, &mhz) == NVML_SUCCESS)
        gpu->max_frequency_hz = mhz * UINT64_C(1000000);
}

bool nvml_read_facts(struct device *device, struct error *error)
{
    nvml_device handle;
    if (!nvml_open(device->gpu.address, &handle, error))
        return false;
    read_facts(handle, &device->gpu);
    return true;
}

static bool describe(uint32_t index, struct device *device)
{
    nvml_device handle;
    struct nvml_pci pci;
    if (nvml.by_index(index, &handle) != NVML_SUCCESS || nvml.pci(handle, &pci) != NVML_SUCCESS)
        return false;
    *device = (struct device){.gpu = {.name = "NVIDIA GPU",
                                      .driver = NVIDIA_DRIVER,
                                      .vendor_id = PCI_VENDOR_NVIDIA,
                                      .pci_id = pci.ids >> 16,
                                      .simulated = SIMULATED_NO}};
    TEXT_SET(device->gpu.address, pci_address_of(pci.domain, pci.bus, pci.slot, 0).text);
    uint32_t minor;
    if (NVML_ASK(&nvml, minor, handle, &minor) == NVML_SUCCESS)
        snprintf(device->render_node, sizeof device->render_node, "/dev/nvidia%u", minor);
    read_facts(handle, &device->gpu);
    return true;
}

bool nvml_visit_devices(bool (*visit)(void *context, const struct device *device), void *context)
{
    uint32_t count;
    if (!is_loaded() || nvml.count(&count) != NVML_SUCCESS)
        return true;
    for (uint32_t i = 0; i < count; i++) {
        struct device device;
        if (describe(i, &device) && !visit(context, &device))
            return false;
    }
    return true;
}

struct pci_address nvml_address_by_uuid(const char *name)
{
    struct pci_address address = {""};
    uint32_t count, matches = 0;
    if (strncasecmp(name, "GPU-", 4) != 0 || !is_loaded() || nvml.count(&count) != NVML_SUCCESS)
        return address;
    for (uint32_t i = 0; i < count; i++) {
        nvml_device handle;
        struct nvml_pci pci;
        char uuid[96];
        if (nvml.by_index(i, &handle) == NVML_SUCCESS &&
            NVML_ASK(&nvml, uuid, handle, uuid, sizeof uuid) == NVML_SUCCESS &&
            strncasecmp(uuid, name, strlen(name)) == 0 && nvml.pci(handle, &pci) == NVML_SUCCESS) {
            address = pci_address_of(pci.domain, pci.bus, pci.slot, 0);
            matches++;
        }
    }
    return matches == 1 ? address : (struct pci_address){""};
}
