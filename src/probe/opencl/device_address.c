#define CL_TARGET_OPENCL_VERSION 120
#include "probe/opencl/device_address.h"

#include <stdbool.h>
#include <stdio.h>

/* Of cl_khr_pci_bus_info, which older headers lack, and of cl_nv_device_attribute_query. */
enum { KHR_BUS_INFO = 0x410F, NV_BUS = 0x4008, NV_SLOT = 0x4009, NV_DOMAIN = 0x400A };

/* Laid out as cl_khr_pci_bus_info has it. */
struct bus_place {
    cl_uint domain, bus, slot, function;
};

#define ASK(key, into) (query(device, key, sizeof(into), &(into), NULL) == CL_SUCCESS)

/*
 * NVIDIA's slot is the plain device number, as NVML gives it, though many tools split it into a
 * device and a function: they show a cloud's GPU at 00:1e.0 as 00:03.6.
 */
static bool ask_place(device_query *query, cl_device_id device, struct bus_place *place)
{
    return ASK(KHR_BUS_INFO, *place) ||
           (ASK(NV_DOMAIN, place->domain) && ASK(NV_BUS, place->bus) && ASK(NV_SLOT, place->slot));
}

struct device_address device_address(device_query *query, cl_device_id device, cl_uint gpu_vendor)
{
    cl_device_type type = 0;
    cl_uint vendor = 0;
    bool is_no_gpu = ASK(CL_DEVICE_TYPE, type) && !(type & CL_DEVICE_TYPE_GPU);
    bool is_foreign =
        ASK(CL_DEVICE_VENDOR_ID, vendor) && vendor && gpu_vendor && vendor != gpu_vendor;
    if (type & CL_DEVICE_TYPE_CPU)
        return (struct device_address){"cpu"};
    struct device_address address = {""};
    struct bus_place place = {0};
    if (ask_place(query, device, &place))
        snprintf(address.text, sizeof address.text, "%04x:%02x:%02x.%x", place.domain, place.bus,
                 place.slot, place.function);
    else if (is_no_gpu || is_foreign)
        return (struct device_address){"other"};
    return address;
}
