#include "source/vendors.h"

#include "source/nvidia/nvidia.h"
#include "source/oa/oa_source.h"

const struct vendor vendors[] = {
    {PCI_VENDOR_INTEL, platform_by_pci_id, oa_kernel_module, .counters_known = oa_known,
     oa_read_facts, oa_open, .counts_through_node = true},
    {PCI_VENDOR_NVIDIA, .visit_devices = nvml_visit_devices, nvml_address_by_uuid,
     cuda_find_first_visible, NVIDIA_DRIVER, nvml_watcher_open, "/dev/nvidia", nvml_find_use,
     sampler_known, nvml_read_facts, sampler_open},
    {0},
};

const struct vendor *vendor_of(uint32_t id)
{
    const struct vendor *vendor = vendors;
    while (vendor->id && vendor->id != id)
        vendor++;
    return vendor;
}

bool vendor_drives(const struct vendor *vendor, const struct device *device)
{
    return vendor->watched_driver && strcmp(device->gpu.driver, vendor->watched_driver) == 0;
}

bool vendor_has_sleeper(const struct vendor *vendor, const device_list *devices)
{
    ARRAY_FOREACH (device, devices)
        if (device->is_asleep && vendor_drives(vendor, device))
            return true;
    return false;
}

static const struct vendor *counting_vendor(const struct device *device, struct error *error)
{
    const struct vendor *vendor = vendor_of(device->gpu.vendor_id);
    if (vendor->open_counters)
        return vendor;
    error_set(error, ERROR_MEASURE, "gpuprof knows no hardware counters of %s", device->gpu.name);
    return NULL;
}

bool counters_known(const struct device *device, struct error *why_not)
{
    const struct vendor *vendor = counting_vendor(device, why_not);
    return vendor && vendor->counters_known(device, why_not);
}

bool counters_read_facts(struct device *device, struct error *error)
{
    const struct vendor *vendor = counting_vendor(device, error);
    return vendor && vendor->read_facts(device, error);
}

struct source *counters_open(const struct counter_request *request, struct stream *stream,
                             struct warnings *warnings, struct error *error)
{
    const struct vendor *vendor = vendor_of(request->device->gpu.vendor_id);
    return counters_known(request->device, error)
               ? vendor->open_counters(request, stream, warnings, error)
               : NULL;
}
