#include "source/device.h"
#include "unit.h"

TEST(a_physical_function_is_preferred_to_a_virtual_one_unless_that_is_named)
{
    struct device items[] = {
        {.gpu = {.address = "0000:00:02.1", .driver = "xe"},
         .render_node = "/dev/dri/renderD128",
         .is_virtual_function = true},
        {.gpu = {.address = "0000:03:00.0", .driver = "xe"}, .render_node = "/dev/dri/renderD129"},
        {.gpu = {.address = "0000:03:00.1", .driver = "xe"},
         .render_node = "/dev/dri/renderD130",
         .is_virtual_function = true},
    };
    const device_list devices = {.items = items, .count = LENGTH(items)};
    struct error error;
    CU_ASSERT(devices_choose(&devices, NULL, &error) == &items[1]);
    CU_ASSERT(devices_choose(&devices, "03:00.1", &error) == &items[2]);
}
