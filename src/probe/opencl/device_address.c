#define CL_TARGET_OPENCL_VERSION 120
#include "probe/opencl/device_address.h"

/* Of cl_khr_pci_bus_info, which older headers lack, and of cl_nv_device_attribute_query. */
enum { KHR_BUS_INFO = 0x410F, NV_BUS = 0x4008, NV_SLOT = 0x4009, NV_DOMAIN = 0x400A };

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

struct device_place device_place(device_query *query, cl_device_id device)
{
    struct device_place place = {0};
    cl_device_type type = 0;
    place.is_no_gpu = ASK(CL_DEVICE_TYPE, type) && !(type & CL_DEVICE_TYPE_GPU);
    place.is_cpu = type & CL_DEVICE_TYPE_CPU;
    (void)ASK(CL_DEVICE_VENDOR_ID, place.vendor);
    place.has_address = !place.is_cpu && ask_place(query, device, &place.address);
    return place;
}
