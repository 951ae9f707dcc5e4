/* Where a device is, as the address of a span tells it. */
#pragma once

#include <stdio.h>

#include "wire/span.h"

struct device_place {
    bool is_cpu, is_no_gpu;
    uint32_t vendor; /* its PCI id; 0 when unknown */
    bool has_address;
    /* Laid out as OpenCL and Level Zero have it. */
    struct bus_place {
        uint32_t domain, bus, slot, function;
    } address;
};

struct device_address {
    char text[48];
};

/*
 * "0000:03:00.0", as in `struct gpu`, or "cpu". A device that tells no address is "other" where it
 * cannot be a GPU of `gpu_vendor`, and else gives an empty text. That vendor is 0 when unknown.
 */
static inline struct device_address place_address(struct device_place place, uint32_t gpu_vendor)
{
    struct device_address address = {""};
    if (place.is_cpu)
        return (struct device_address){"cpu"};
    if (place.has_address)
        snprintf(address.text, sizeof address.text, "%04x:%02x:%02x.%x", place.address.domain,
                 place.address.bus, place.address.slot, place.address.function);
    else if (place.is_no_gpu || (place.vendor && gpu_vendor && place.vendor != gpu_vendor))
        return (struct device_address){"other"};
    return address;
}

/* The same for the GPU that is measured, as a name. SPAN_NO_NAME for an empty text. */
span_name place_name(struct device_place place);
