#include "probe/common/place.h"

#include <stdlib.h>

#include "probe/channel/channel.h"
#include "wire/channel.h"

span_name place_name(struct device_place place)
{
    const char *vendor = getenv(GPU_VENDOR_VARIABLE);
    struct device_address address =
        place_address(place, vendor ? (uint32_t)strtoul(vendor, NULL, 16) : 0);
    return *address.text ? channel_name(address.text) : SPAN_NO_NAME;
}
