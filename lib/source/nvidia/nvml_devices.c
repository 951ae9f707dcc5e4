#include "source/nvidia/nvml_devices.h"

#include <stdio.h>

#include "base/text.h"
#include "source/nvidia/nvml.h"

static void read_facts(const struct nvml *nvml, nvml_device handle, struct gpu *gpu)
{
    char name[sizeof gpu->name];
    uint32_t mhz;
    if (nvml->name(handle, name, sizeof name) == NVML_SUCCESS)
        text_clean(gpu->name, sizeof gpu->name, name, sizeof name);
    if (nvml->max_clock_mhz(handle, NVML_CLOCK_SM, &mhz) == NVML_SUCCESS)
        gpu->max_frequency_hz = mhz * UINT64_C(1000000);
}

bool nvml_read_facts(struct device *device, struct error *error)
{
    nvml_device handle;
    const struct nvml *nvml = nvml_open(device->gpu.address, &handle, error);
    if (nvml)
        read_facts(nvml, handle, &device->gpu);
    return nvml != NULL;
}

static bool describe(const struct nvml *nvml, uint32_t index, struct device *device)
{
    nvml_device handle;
    struct nvml_pci pci;
    if (nvml->by_index(index, &handle) != NVML_SUCCESS || nvml->pci(handle, &pci) != NVML_SUCCESS)
        return false;
    *device = (struct device){.gpu = {.name = "NVIDIA GPU",
                                      .driver = NVIDIA_DRIVER,
                                      .vendor_id = PCI_VENDOR_NVIDIA,
                                      .pci_id = pci.ids >> 16,
                                      .simulated = SIMULATED_NO}};
    snprintf(device->gpu.address, sizeof device->gpu.address, "%04x:%02x:%02x.0", pci.domain,
             pci.bus, pci.slot);
    uint32_t minor;
    if (nvml->minor(handle, &minor) == NVML_SUCCESS)
        snprintf(device->render_node, sizeof device->render_node, "/dev/nvidia%u", minor);
    read_facts(nvml, handle, &device->gpu);
    return true;
}

bool nvml_visit_devices(bool (*visit)(void *context, const struct device *device), void *context)
{
    const struct nvml *nvml = nvml_load(&(struct error){0});
    uint32_t count;
    if (!nvml || nvml->count(&count) != NVML_SUCCESS)
        return true;
    for (uint32_t i = 0; i < count; i++) {
        struct device device;
        if (describe(nvml, i, &device) && !visit(context, &device))
            return false;
    }
    return true;
}
